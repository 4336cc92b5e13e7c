from functools import lru_cache
from typing import Any

import orjson
from django.db import models

from annotator.text.sentence import Tokens


class PackedField(models.Field):
    """JSON kept as plain text: several times faster than JSONField, for values that queries never look into."""

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else orjson.loads(value)

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else orjson.dumps(value).decode()


class TokensField(models.Field):
    """Token indices, stored with spaces between them."""

    def get_internal_type(self) -> str:
        return "TextField"

    @staticmethod
    @lru_cache(4096)
    def _parse(value: str) -> Tokens:
        return tuple(map(int, value.split()))

    def from_db_value(self, value: str | None, *_: Any) -> Tokens | None:
        return None if value is None else self._parse(value)

    def get_prep_value(self, value: Any) -> str:
        return " ".join(map(str, value))
