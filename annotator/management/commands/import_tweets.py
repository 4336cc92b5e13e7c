from annotator.management.importing import ImportCommand


class Command(ImportCommand):
    help = "Import tweets and queue them for annotation."
    kind = "tweets"
