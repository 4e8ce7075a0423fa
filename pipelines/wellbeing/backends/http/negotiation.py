"""Find out which fields of a rejected request the server won't accept.

The fields are tried one by one, because error messages vary too much to parse and some quote the
whole request.
"""

import json
from collections.abc import Awaitable, Callable
from contextlib import suppress

from wellbeing.backends.http.dialect import NEUTRAL_TEMPERATURE, Dialect
from wellbeing.backends.http.errors import NoReplyError, RejectedError
from wellbeing.backends.http.fields import LENGTH_FIELDS, Body, token_limit, without
from wellbeing.backends.protocol import PROBE_QUESTION


class FieldNegotiator:
    def __init__(self, dialect: Dialect, send: Callable[[Body], Awaitable[object]]) -> None:
        self._dialect, self._send = dialect, send
        self._accepted: set[str] = set()
        self._length_field_is_known = False

    def note_accepted(self, body: Body) -> None:
        self._accepted.add(_signature(body))
        self._length_field_is_known = True

    async def adapt(self, rejected: Body) -> bool:
        """Update the dialect to avoid the rejection. Return False if no field caused it.

        If the server also rejects a request with no optional fields, that rejection is raised.
        """
        if _signature(rejected) in self._accepted:
            return False
        # A test request keeps the token limit, since a server may reject a smaller one, or a
        # reasoning budget that exceeds it. It is still cheap, because its answer is short.
        body = {**rejected, "messages": [PROBE_QUESTION._asdict()]}
        if await self._rejection(single := without(body, "n")):
            await self._try_each_field(single)
        elif await self._rejection(body):
            self._dialect.most_choices = body["n"] // 2
        return True

    async def _try_each_field(self, rejected: Body) -> None:
        optional = self._dialect.optional_fields(rejected)
        body = await self._find_length_field(without(rejected, *optional))
        for name, value in optional.items():
            if not await self._rejection(body | {name: value}):
                body[name] = value
            elif name == "temperature" and await self._accepts_neutral_temperature(body, value):
                body[name] = NEUTRAL_TEMPERATURE
                self._dialect.rejected_temperatures.add(value)
            else:
                self._dialect.left_out |= {name}

    async def _accepts_neutral_temperature(self, body: Body, rejected: float) -> bool:
        neutral = body | {"temperature": NEUTRAL_TEMPERATURE}
        return rejected != NEUTRAL_TEMPERATURE and not await self._rejection(neutral)

    async def _find_length_field(self, bare: Body) -> Body:
        """Return `bare` with its token limit under the name that the server accepts."""
        # Once one name has worked, the server may accept the other only because it ignores it.
        names = [self._dialect.length_field] if self._length_field_is_known else LENGTH_FIELDS
        causes = []
        for name in names:
            body = without(bare, *LENGTH_FIELDS) | {name: token_limit(bare)}
            if not (rejection := await self._rejection(body)):
                self._dialect.length_field = name
                return body
            causes.append(str(rejection))
        raise RejectedError("; then ".join(dict.fromkeys(causes)))

    async def _rejection(self, body: Body) -> RejectedError | None:
        if _signature(body) not in self._accepted:
            try:
                # An outcome such as running out of tokens means that the fields were accepted.
                with suppress(NoReplyError):
                    await self._send(body)
            except RejectedError as rejection:
                return rejection
            self._accepted.add(_signature(body))
        return None


def _signature(body: Body) -> str:
    """Identify a request by its fields and their values, apart from the messages and the seed."""
    return json.dumps({**body, "messages": None, "seed": "seed" in body}, sort_keys=True)
