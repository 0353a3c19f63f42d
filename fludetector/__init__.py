import os

# The matrices are small, so BLAS threads cost several times what they save. NumPy reads this on import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
