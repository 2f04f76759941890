"""The silence after each kind of break, in seconds at normal speed."""

WORD_S = 0.05
CLAUSE_S = 0.2
SENTENCE_S = 0.4
LINE_S = 0.55
PARAGRAPH_S = 0.8
HEADING_S = 1.0
STAGE_S = 0.6
"""Added where a stage direction asks for a pause."""
