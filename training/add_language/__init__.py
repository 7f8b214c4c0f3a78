"""Teaching a trained model one more language, without training it again from nothing."""
