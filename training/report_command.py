"""`plangrec-train report`."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path

import click
from tqdm import tqdm

from plangrec_core import Detector
from plangrec_core.languages import TEXT

from .corpus.file_labels import ABSENT
from .dataset.splits import Dataset
from .evaluation.report.comparison import CachedPeer, compare
from .evaluation.report.measures import measure
from .evaluation.scores import plan_sets
from .options import EXISTING_FOLDER, FOLDER, posts_option, seed_option, split_option
from .peers import PEERS, MissingPeerError, Peer
from .workspace import Workspace


@click.command()
@click.option("--work", type=EXISTING_FOLDER, required=True, help="Holds the dataset.")
@click.option("--out", type=FOLDER, show_default="WORK/report-SPLIT", help="The report's folder.")
@click.option("--model", type=FOLDER, show_default="the shipped one", help="Bundle to measure.")
@split_option
@posts_option
@click.option(
    "--peer",
    "peer_names",
    type=click.Choice(list(PEERS)),
    multiple=True,
    show_default="all",
    help="Compare with this peer.",
)
@click.option(
    "--peer-inputs",
    type=click.IntRange(0),
    default=320,
    help="Inputs of each set on which to compare; 0 leaves the peers out.",
)
@click.option("--deepscc", type=EXISTING_FOLDER, help="Compare with this trained DeepSCC too.")
@click.option("--cache", type=FOLDER, show_default="WORK/peers", help="Keeps the peers' answers.")
@seed_option
def report(
    work: Path,
    out: Path | None,
    model: Path | None,
    split: str,
    posts: tuple[Path, ...],
    peer_names: tuple[str, ...],
    peer_inputs: int,
    deepscc: Path | None,
    cache: Path | None,
    seed: int,
) -> None:
    """Write the evaluation report: Markdown, pictures and JSON, with intervals and the peers."""
    from .evaluation.report.writing import Report, write_report

    if len({path.stem for path in posts}) < len(posts):
        raise click.UsageError("each --posts file needs a name of its own")
    detector, dataset = Detector(model=model), Dataset(Workspace(work).dataset)
    # Whatever can be wrong with the options shows before the minutes of work.
    plan = plan_sets(detector.languages, dataset, split, posts, seed)
    loaded = {name: load() for name, load, _ in reversed(plan)}
    folder = out or work / f"report-{split}"
    folder.mkdir(parents=True, exist_ok=True)
    loaders = [PEERS[name] for name in dict.fromkeys(peer_names or PEERS)]
    loaders += [partial(_deepscc, deepscc)] if deepscc else []
    peers, missing = _load_peers(loaders if peer_inputs else [], cache or work / "peers")

    result = Report(
        split,
        seed,
        {"files": detector.bundle.files, "thresholds": asdict(detector.bundle.thresholds)},
        {peer.name: peer.version for peer in peers},
        missing,
    )
    for name, _, only in tqdm(plan, "report", unit="set"):
        if not (examples := loaded[name]):
            click.echo(f"{name}: no inputs", err=True)
            continue
        result.sets[name] = measure(detector, examples, only, seed)
        if only:
            result.balanced_sets.append(name)
        if peers and {example.label for example in examples} - {TEXT, ABSENT}:
            result.comparisons[name] = compare(detector, peers, examples, only, peer_inputs, seed)
    click.echo(write_report(result, folder))


def _load_peers(loaders: list[Callable[[], Peer]], cache: Path) -> tuple[list[Peer], list[str]]:
    peers: list[Peer] = []
    missing = []
    for load in loaders:
        try:
            peers.append(CachedPeer(load(), cache))
        except MissingPeerError as error:
            click.echo(error, err=True)
            missing.append(str(error))
    return peers, missing


def _deepscc(folder: Path) -> Peer:
    from .papers.deepscc import load_peer

    return load_peer(folder)
