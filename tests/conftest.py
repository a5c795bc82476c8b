import os

# The executables set this before numpy loads. Tests that run them in-process must too.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
