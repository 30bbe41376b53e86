"""The second Python, which runs chat templates for `rendering.py`. It imports only Jinja, to start quickly."""

import json
import pickle
import sys
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

from jinja2 import Template, TemplateError, TemplateSyntaxError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment


def serve() -> None:
    """Answer each request with a line of JSON, until the first Python closes."""
    print("ready", flush=True)
    while True:
        print(json.dumps(_reply(*pickle.load(sys.stdin.buffer))), flush=True)


def _reply(template: str, variables: dict[str, Any], longest: int) -> dict[str, str]:
    try:
        text = _compiled(template).render(variables)
    except TemplateSyntaxError as error:
        return {"error": f"the chat template cannot be read: line {error.lineno}: {error.message}"}
    except Exception as error:  # a template is a program, and can fail in any way
        cause = str(error) if isinstance(error, TemplateError) else f"{type(error).__name__}: {error}"
        return {"error": f"the chat template refused these messages: {cause[:1000]}"}
    if len(text) > longest:
        return {"error": f"the chat template wrote more than {longest:,} characters for these messages"}
    return {"text": text}


@lru_cache(maxsize=16)
def _compiled(source: str) -> Template:
    """Compile a template in Jinja's sandbox, with the helpers that transformers gives it."""
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, loopcontrols]
    )
    sandbox.filters["tojson"] = _to_json
    sandbox.globals.update(raise_exception=_refuse, strftime_now=lambda form: datetime.now().strftime(form))
    return sandbox.from_string(source)


class _Generation(Extension):
    """`{% generation %}` marks the assistant's words for training. It changes no text."""

    tags = {"generation"}  # noqa: RUF012

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True), lineno=line)


def _to_json(
    value: Any,
    ensure_ascii: bool = False,
    indent: Any = None,
    separators: Any = None,
    sort_keys: bool = False,
) -> str:
    """Write plain JSON. Jinja's own filter writes for a web page, with < as \\u003c."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


def _refuse(message: str) -> NoReturn:
    raise TemplateError(message)


if __name__ == "__main__":
    serve()
