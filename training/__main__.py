"""`python -m plangrec_training`, which is how torchrun starts `plangrec-train`."""

from .cli import main

if __name__ == "__main__":
    main(prog_name="plangrec-train")
