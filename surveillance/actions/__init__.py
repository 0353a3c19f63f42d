"""One function for each thing that changes data. Commands, tasks and the admin all call these."""
