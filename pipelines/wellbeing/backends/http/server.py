"""The server's address, and the credentials that may be sent to it."""

import base64
import ipaddress
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlsplit

from wellbeing.backends.http.services import service_at
from wellbeing.errors import UsageError, WellbeingError

DEFAULT_URL = "https://api.openai.com/v1"
DEFAULT_PORTS = {"http": 80, "https": 443}
# A shorter key is a placeholder, such as EMPTY, and hiding it would mangle replies.
MIN_SECRET_LENGTH = 8
HIDDEN = "[hidden]"


@dataclass(frozen=True)
class Server:
    """A parsed base URL. `url` is safe to print, since it leaves out the query and the login."""

    origin: str
    path: str
    query: Mapping[str, str] = field(repr=False)
    login: tuple[str, str] | None = field(repr=False)

    @classmethod
    def at(cls, base_url: str | None, environment: Mapping[str, str]) -> Self:
        if base_url is None and environment.get("OPENAI_BASE_URL"):
            # OPENAI_API_KEY may then belong to another server, so neither address is a safe
            # default.
            raise UsageError("OPENAI_BASE_URL is set but not followed. Pass --base-url.")
        try:
            parts = urlsplit(DEFAULT_URL if base_url is None else base_url.strip())
            origin = _origin(parts)
        except ValueError:
            raise UsageError(
                "--base-url is not a web address such as http://127.0.0.1:8000/v1."
            ) from None
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        login = unquote(parts.username or ""), unquote(parts.password or "")
        return cls(origin, path, dict(parse_qsl(parts.query)), login if any(login) else None)

    @property
    def url(self) -> str:
        return self.origin + self.path

    def key_variable(self, named: str | None) -> str | None:
        """Return the key's environment variable. Only known services have a default one."""
        service = service_at(self.origin)
        return named or (service.key_variable if service else None)

    def key(self, variable: str | None, environment: Mapping[str, str]) -> str | None:
        if not (name := self.key_variable(variable)):
            return None
        # Errors don't repeat the variable's name, in case the user passed the key itself.
        source = "The environment variable that --api-key-env names" if variable else name
        key = environment.get(name, "").strip()
        if not key:
            raise WellbeingError(f"{source} is not set. Put the key for {self.url} in it.")
        if not (key.isascii() and key.isprintable()):
            raise WellbeingError(f"{source} holds characters that no key has. Copy the key again.")
        return key

    def authorization(self, key: str | None) -> str | None:
        if key:
            return f"Bearer {key}"
        return self.login and f"Basic {base64.b64encode(':'.join(self.login).encode()).decode()}"

    def secrets(self, key: str | None) -> re.Pattern[str]:
        """Return a pattern for every credential, in each form that a server might echo."""
        sent = (self.authorization(key) or "").partition(" ")[2]
        forms = {
            form
            for secret in (sent, *(self.login or ()), *self.query.values())
            for form in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1])
            if len(secret) >= MIN_SECRET_LENGTH
        }
        longest_first = sorted(forms, key=len, reverse=True)
        return re.compile("|".join(map(re.escape, longest_first)) or "(?!)")


def is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified


def _origin(parts: SplitResult) -> str:
    host = parts.hostname or ""
    if parts.scheme not in DEFAULT_PORTS or not re.fullmatch(r"[\w.:-]+", host):
        raise ValueError
    port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
