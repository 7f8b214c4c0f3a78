"""The systems of the PLangRec and DeepSCC papers."""
