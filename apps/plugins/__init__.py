"""Adapters for other programs' extension points. Each needs its host, and none imports another."""
