"""What simulated people write. Each post joins one choice from each list of its kind."""

EVERYDAY = (
    (
        "Just got back from|Looking forward to|Can't stop thinking about|Running late for|Loved|"
        "Heading out for|Saving up for|Nearly missed|Not sure about|Taking photos of|Spent all day on"
    ),
    (
        "the football|a long walk|the new cafe|band practice|the quiz|my essay|the garden|a curry|the cinema|"
        "a job interview|the market|a birthday party|the gym|that book|a cold beer|the school run|a hot bath"
    ),
    "today|tonight|this morning|with friends|again|in the rain|after work|at last|this weekend",
)
OWN_ILLNESS = (
    "Ugh,|Great,|Well,|Oh no.|Day three:|So|Typical.|Sorry all,",
    (
        "I have the flu|I've come down with flu|I think I caught the flu|I'm stuck in bed with the flu|"
        "this flu is killing me|I'm off work with flu|I've got a fever and a sore throat|"
        "I can't stop coughing|I'm shivering and aching all over|my temperature is through the roof"
    ),
    (
        "and I feel awful|and my head is pounding|so it's Lemsip and sleep|and I've lost my voice|"
        "and everything hurts|so I'm staying home|and the paracetamol isn't helping|and I need soup"
    ),
)
OTHERS_ILLNESS = (
    "My son|My daughter|My mum|My husband|My flatmate|Our little one|My boss|My wife",
    "has the flu|is in bed with flu|came down with the flu|is off sick with flu|has a high fever and a cough",
    "today|poor thing|so nobody slept|and feels dreadful|since Monday|so I'm playing nurse",
)
AWARENESS = (
    "Worried about|Everyone is talking about|More headlines on|Scared of|Reading the news on|Experts warn of",
    "the new flu strain|this bird flu outbreak|a flu pandemic|the flu virus|the flu epidemic abroad",
    (
        "and whether the vaccine works|so wash your hands|and I hope it never gets here|so get a flu jab|"
        "but officials say not to panic|and shops are out of masks"
    ),
)
