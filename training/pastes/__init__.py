"""What people really paste: posts, untagged fences, and the labels that a model gave them."""
