"""Files that are pinned by their SHA-256 hash. unearth finds them on a package index, and downloads them."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

import httpx2
from tenacity import RetryCallState, retry, retry_if_exception, stop_after_attempt
from unearth import HashMismatchError, Link, PackageFinder
from unearth.auth import MultiDomainBasicAuth
from unearth.fetchers import PyPIClient
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader

from . import network
from .pip_settings import pip_settings

LONGEST_WAIT = 60  # seconds that a busy server may ask for, and still be tried again


def download_pinned(url: str, digest: str, target: Path, label: str = "") -> None:
    """Download `url` to `target`, whole or not at all. A `label` shows a progress bar."""
    with network.drafts_beside(target) as drafts, _in_plain_words(), _client(url, {}) as client:
        _download(PackageFinder(client), Link(url), [digest], drafts, label).replace(target)


@contextmanager
def pinned_archive(pin: Path, ending: str, label: str = "") -> Iterator[Path]:
    """Give the file with this `ending` for the one requirement in `pin`, from wherever pip would look for it.

    `pip download` will not do, as it unpacks a source archive and runs its build.
    """
    (name, version), digests = (
        _requirement_in(pin),
        re.findall(r"--hash=sha256:(\w+)", pin.read_text("utf-8")),
    )
    with _in_plain_words():
        settings = pip_settings()
    indexes = (
        [] if settings.get("no_index") else [settings["index_url"], *settings.get("extra_index_urls", [])]
    )
    sources = [("find_links", link) for link in settings.get("find_links", [])]
    sources += [("index_urls", index) for index in indexes]
    problem: OSError = FileNotFoundError(f"pip's index and find-links do not offer {name} {version}")
    with TemporaryDirectory() as folder:
        for kind, place in sources:  # one at a time, so that one that fails does not hide the others
            try:
                with _in_plain_words(), _client(place, settings) as client:
                    source: dict[str, Any] = {kind: [place]}
                    finder = PackageFinder(client, ignore_compatibility=True, **source)
                    offered = finder.find_matches(f"{name}=={version}", allow_yanked=True)
                    link = next((each.link for each in offered if each.link.filename.endswith(ending)), None)
                    archive = link and _download(finder, link, digests, Path(folder), label)
            except OSError as error:
                problem = error
            else:
                if archive:
                    yield archive
                    return
    raise problem


def version_in(pin: Path) -> str:
    """Give the version that the file `pin` asks for."""
    return _requirement_in(pin)[1]


def _requirement_in(pin: Path) -> tuple[str, str]:
    name, version = re.findall(r"(?m)^(\w+)==(\S+)", pin.read_text("utf-8"))[0]
    return name, version


def _download(finder: PackageFinder, link: Link, digests: list[str], folder: Path, label: str) -> Path:
    with network.progress_bar(label) as bar:

        def report(link: Link, completed: int, total: int | None) -> None:
            bar.total = total
            bar.update(completed - bar.n)

        return finder.download(link, folder, {"sha256": digests}, report)


@contextmanager
def _in_plain_words() -> Iterator[None]:
    """Turn each of the libraries' errors into a `ConnectionError` that a learner can read."""
    try:
        yield
    except HashMismatchError:
        raise ConnectionError(f"{network.DAMAGED}: its SHA-256 hash is wrong") from None
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError) as error:
        raise ConnectionError(network.cause_of(error)) from None


@network.reading_certificates()
def _client(url: str, settings: dict[str, Any]) -> Any:
    """Make a client for `url` that uses the proxy, certificates and login in pip's `settings`."""
    trust = httpx2.create_ssl_context()  # the system's own store
    for roots in settings.get("cert"), os.environ.get("REQUESTS_CA_BUNDLE"):
        if roots:
            trust.load_verify_locations(*([None, roots] if Path(roots).is_dir() else [roots]))
    address = urlsplit(url)
    if {address.hostname, address.netloc.rpartition("@")[2]} & set(settings.get("trusted_hosts", [])):
        trust = httpx2.create_ssl_context(verify=False)
    if "client_cert" in settings:
        trust.load_cert_chain(settings["client_cert"])
    proxy = settings.get("proxy")
    return _Client(
        verify=trust,
        proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy,  # pip needs no scheme
        auth=MultiDomainBasicAuth(prompting=False, index_urls=[url]),
        timeout=2 * network.SILENCE,
        follow_redirects=True,
    )


def _seconds_asked_for(error: BaseException | None) -> float:
    """Return how long a busy server asks us to wait. After any other failure, waiting is no use."""
    if isinstance(error, httpx2.HTTPStatusError) and error.response.status_code in (429, 500, 502, 503, 504):
        with suppress(InvalidHeader):
            return Retry().parse_retry_after(error.response.headers.get("Retry-After", "1"))
    return float("inf")


def _pause(state: RetryCallState) -> float:
    return _seconds_asked_for(state.outcome.exception() if state.outcome else None)


class _Client(PyPIClient):
    """unearth's client, except that it tries a busy server again, and raises an error for silence or a refusal."""

    @retry(
        retry=retry_if_exception(lambda error: _seconds_asked_for(error) <= LONGEST_WAIT),
        wait=_pause,
        stop=stop_after_attempt(3),
        reraise=True,
    )
    def send(self, request: httpx2.Request, *, stream: bool = False, **options: Any) -> httpx2.Response:
        ask = partial(super().send, request, stream=True, **options)
        response = network.answer_of(request.url.netloc.decode(), ask)
        if response.is_error or not stream:
            response.read()
        return response.raise_for_status()

    @contextmanager
    def get_stream(self, url: str, **_: Any) -> Iterator[httpx2.Response]:
        """Keep a file's bytes as they are. If a server labelled a .tar.gz as gzip, httpx would unpack it."""
        with self.stream("GET", url, headers={"Accept-Encoding": "identity"}) as response:
            response.headers.pop("Content-Encoding", None)
            yield response

    def iter_secure_origins(self) -> Iterator[tuple[str, str, str]]:
        yield "*", "*", "*"  # plain HTTP is safe for a file whose hash is known
