"""Every size limit. Each stands well above real use; past it comes a quick refusal."""

MEGABYTE = 1024 * 1024

UPLOAD_BYTES = 4096 * MEGABYTE  # a whole Wiktionary dump fits
REQUEST_BYTES = 2 * MEGABYTE  # any request body but an upload

# A compressed file may unpack to UNPACKED_BYTES, or to UNPACKED_RATIO times its own size if that is more.
UNPACKED_BYTES = 100 * MEGABYTE
UNPACKED_RATIO = 100
ARCHIVE_MEMBERS = 100_000

LINE_CHARACTERS = 64 * MEGABYTE  # a JSON file may be one line
SENTENCE_CHARACTERS = MEGABYTE  # a treebank's lines for one sentence, comments included
SENTENCE_TOKENS = 2_000
BRACKET_DEPTH = 200
SENTENCE_INSTANCES = 1_000
PHRASE_PARTICLES = 4
