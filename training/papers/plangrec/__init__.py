"""The PLangRec paper's own dataset, models and analyses, over the same pipeline."""
