"""The paper's networks as ONNX graphs, in float32 throughout."""

import numpy as np
from onnx import TensorProto, helper
from torch import nn

from plangrec_core.inference.paper_components import LINE_CHARACTERS

from ...networks.graphs import Graph, recurrent_weights
from .networks import CharacterNetwork, HistogramNetwork

_OPERATORS = {nn.ELU: "Elu", nn.SELU: "Selu", nn.ReLU: "Relu", nn.LeakyReLU: "LeakyRelu"}


def character_graph(network: CharacterNetwork) -> bytes:
    """`symbols` (batch, 40) to `probabilities` (batch, labels)."""
    graph = Graph()
    vectors = graph.add("Gather", network.embedding.weight, "symbols")
    if network.recurrent:
        vectors = _last_states(graph, network.recurrent, vectors)
    hidden = _dense(graph, network.dense, graph.add("Flatten", vectors))
    graph.add("Softmax", graph.linear(hidden, network.output))
    shape: list[str | int] = ["batch", LINE_CHARACTERS]
    inputs = [helper.make_tensor_value_info("symbols", TensorProto.INT32, shape)]
    return graph.finish(inputs, "probabilities", network.output.out_features)


def histogram_graph(network: HistogramNetwork) -> bytes:
    """`summaries` (batch, width) to uncalibrated `logits` (batch, labels)."""
    graph = Graph()
    labels = network.output.out_features
    width = network.cells + labels + 1
    histogram, first_line, lines = (
        graph.add("Slice", "summaries", [start], [end], [1])
        for start, end in ((0, network.cells), (network.cells, -1), (-1, width))
    )
    logits = graph.linear(_dense(graph, network.dense, histogram), network.output)
    graph.add("Where", graph.add("Greater", lines, np.float32(1)), logits, first_line)
    inputs = [helper.make_tensor_value_info("summaries", TensorProto.FLOAT, ["batch", width])]
    return graph.finish(inputs, "logits", labels)


def _dense(graph: Graph, layers: nn.Sequential, values: str) -> str:
    for layer in layers:
        if isinstance(layer, nn.Linear):
            values = graph.linear(values, layer)
        elif isinstance(layer, nn.BatchNorm1d):
            statistics = (layer.weight, layer.bias, layer.running_mean, layer.running_var)
            values = graph.add("BatchNormalization", values, *statistics, epsilon=layer.eps)
        elif not isinstance(layer, nn.Dropout):
            values = graph.add(_OPERATORS[type(layer)], values)
    return values


def _last_states(graph: Graph, blocks: nn.LSTM | nn.GRU, vectors: str) -> str:
    """Map (batch, steps, width) to each direction's last state in the last block."""
    units = blocks.hidden_size
    sequence = graph.add("Transpose", vectors, perm=[1, 0, 2])
    for block in range(blocks.num_layers):
        states = graph.add(
            blocks.mode,
            sequence,
            *recurrent_weights(blocks, block),
            hidden_size=units,
            direction="bidirectional",
            **({"linear_before_reset": 1} if blocks.mode == "GRU" else {}),
        )
        joined = graph.add("Transpose", states, perm=[0, 2, 1, 3])
        sequence = graph.add("Reshape", joined, [0, 0, 2 * units])
    forwards = graph.add("Slice", graph.add("Gather", sequence, -1), [0], [units], [1])
    backwards = graph.add("Slice", graph.add("Gather", sequence, 0), [units], [2 * units], [1])
    return graph.add("Concat", forwards, backwards, axis=1)
