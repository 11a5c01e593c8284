"""Cut a proof's text into the pieces that a report shows, each with what it was taken for."""

from collections.abc import Mapping

from grader.maths.proof.lines.progress import LineOutcome
from grader.maths.prose.lines import Span
from grader.record import ProofLine, ProofPiece


def pieces_of(text: str, outcomes: Mapping[Span, LineOutcome], lines: list[ProofLine]) -> list[ProofPiece]:
    """A whole text in order. Of stretches that overlap, the one that starts first, or is longer, is kept."""
    index_of = {id(line): at for at, line in enumerate(lines)}
    pieces, at = [], 0
    for span in sorted(outcomes, key=lambda span: (span.start, -span.end)):
        outcome = outcomes[span]
        if span.start < at or span.start == span.end:
            continue
        if span.start > at:
            pieces.append(ProofPiece(text[at : span.start]))
        pieces.append(
            ProofPiece(text[span.start : span.end], outcome.role, outcome.tex, index_of.get(id(outcome.line)))
        )
        at = span.end
    return [*pieces, ProofPiece(text[at:])] if at < len(text) else pieces
