"""The networks in PyTorch, and as ONNX graphs."""
