import json


def block(code, tag=""):
    return f"\n```{tag}\n{code}```\n"


def notebook(markdown):
    cell = {"cell_type": "markdown", "metadata": {}, "source": markdown.splitlines(True)}
    return json.dumps({"cells": [cell], "nbformat": 4}, indent=1)
