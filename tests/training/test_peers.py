import json
import subprocess
import sys

import pytest
from magika import Magika
from pygments.lexers import guess_lexer

from plangrec_core import LANGUAGES
from plangrec_core.languages import by_name
from plangrec_training.dataset.sampling import PAPER_LANGUAGES
from plangrec_training.evaluation.report.comparison import best_allowed
from plangrec_training.peers import PEERS, MissingPeerError, NodePeer, PygmentsPeer

PERL = """#!/usr/bin/perl
use strict;
use warnings;
my %seen;
foreach my $name (@ARGV) {
    print "$name\\n" unless $seen{$name}++;
}
"""
FRAGMENTS = ["SELECT id FROM users WHERE age > 30;", "#include <stdio.h>\nint main(void) {}", PERL]


@pytest.mark.parametrize("name", PEERS)
def test_a_peer_ranks_our_ids(name):
    peer = PEERS[name]()
    assert peer.languages <= set(LANGUAGES)
    # highlight.js leaves C out of its automatic detection.
    assert set(PAPER_LANGUAGES) - peer.languages == ({"c"} if name == "highlight.js" else set())
    rankings = peer.rank([PERL, "", "x", "caf\xe9 \ud800\0 and more"])
    assert rankings[0][0] == "perl"
    assert len(rankings) == 4
    assert all(set(ranking) <= peer.languages for ranking in rankings)


def test_magikas_ranking_starts_with_its_public_answer():
    magika = Magika()
    public = [magika.identify_bytes(text.encode()).dl.label.value for text in FRAGMENTS]
    assert [ranking[0] for ranking in PEERS["magika"]().rank(FRAGMENTS)] == public


def test_pygments_ranking_starts_with_its_public_answer():
    texts = [*FRAGMENTS[1:], "<!DOCTYPE html>\n<html></html>", "diff --git a/x b/x\n"]
    public = [by_name(guess_lexer(text).aliases[0]).id for text in texts]
    assert [ranking[0] for ranking in PygmentsPeer().rank(texts)] == public


def test_the_ranking_of_highlight_js_starts_with_its_public_answer():
    ids = ["go", "java", "perl"]
    script = (
        f"const hljs = require('node:module').createRequire({json.dumps(sys.prefix + '/x')})"
        f"('highlight.js'); for (const text of {json.dumps(FRAGMENTS)})"
        f"console.log(hljs.highlightAuto(text, {json.dumps(ids)}).language ?? 'none')"
    )
    public = subprocess.check_output(["node", "-e", script], text=True).split()
    rankings = PEERS["highlight.js"]().rank(FRAGMENTS)
    assert [best_allowed(ranking, ids) for ranking in rankings] == public


def test_a_missing_peer_says_how_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    with pytest.raises(MissingPeerError, match=r"Other is not installed.*npm install.* not-there"):
        NodePeer("Other", "not-there", {})
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingPeerError, match=r"Guesslang needs Node\.js"):
        PEERS["guesslang"]()
