import gc
import os

# The matrices are small, so BLAS threads cost several times what they save. NumPy reads this on import.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Starting up and importing data make many objects, and few cycles. Python's default is 700.
gc.set_threshold(50_000)
