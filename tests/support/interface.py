"""What programs can rely on, as a sorted list of facts. Run as a script at a release, it prints them."""

import inspect

import click

import mindview
from mindview.cli import COMMANDS, cli
from mindview.web.mindinsight.routes import ROUTES as MINDINSIGHT_ROUTES
from mindview.web.openapi import document
from mindview.web.tensorboard.routes import ROUTES as TENSORBOARD_ROUTES


def commands():
    for name in COMMANDS:
        command = cli.get_command(click.Context(cli), name)
        yield f"mindview {name}"
        for parameter in command.params:
            is_option = isinstance(parameter, click.Option)
            spellings = [*parameter.opts, *parameter.secondary_opts] if is_option else [parameter.name]
            yield from (f"mindview {name} {each}" for each in spellings)
            yield from (f"mindview {name} {spellings[0]} {c}" for c in getattr(parameter.type, "choices", ()))
            variables = [parameter.envvar] if isinstance(parameter.envvar, str) else parameter.envvar
            yield from (f"mindview {name} ${variable}" for variable in variables or ())
            if parameter.required:
                yield f"mindview {name} {spellings[0]} is required"


def routes():
    api = document()

    def fields(schema, path, seen=()):
        """The paths of an answer's fields, or of a parameter's choices."""
        if (name := schema.get("$ref", "").rpartition("/")[2]) and name not in seen:
            yield from fields(api["components"]["schemas"][name], path, (*seen, name))
        yield from (f"{path}={choice}" for choice in schema.get("enum", ()) if "NaN" not in schema["enum"])
        for key, part in schema.get("properties", {}).items():
            yield f"{path}.{key}"
            yield from fields(part, f"{path}.{key}", seen)
        for part in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
            if isinstance(part, dict):
                yield from fields(part, path, seen)

    for path, operations in api["paths"].items():
        for number, (method, operation) in enumerate(operations.items()):
            yield (route := f"{method.upper()} {path}")
            if method == "post" and number:
                continue  # The same query as for GET.
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            parameters = body.get("schema") or {
                "properties": {each["name"]: each["schema"] for each in operation["parameters"]},
                "required": [each["name"] for each in operation["parameters"] if each["required"]],
            }
            yield from fields(parameters, f"{route} takes ")
            yield from (f"{route} takes .{name} is required" for name in parameters["required"])
            if answer := operation["responses"]["200"]["content"].get("application/json"):
                yield from fields(answer["schema"], f"{route} gives ")
    yield from (
        f"{method} /v1/mindinsight/{path}" for path, by in MINDINSIGHT_ROUTES.items() for method in by
    )
    yield from (f"GET /data/{path}" for path in TENSORBOARD_ROUTES)


def python_names():
    def signature(name, function):
        for place, parameter in enumerate(inspect.signature(function).parameters.values()):
            yield f"{name}({parameter.name})"
            if parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
                yield f"{name}({parameter.name}) in place {place}"
            if parameter.default is parameter.empty:
                yield f"{name}({parameter.name}) is required"

    for name in mindview.__all__:
        yield f"mindview.{name}"
        value = getattr(mindview, name)
        if inspect.isfunction(value):
            yield from signature(f"mindview.{name}", value)
        elif inspect.isclass(value):
            for member in {*vars(value), *getattr(value, "__annotations__", ())}:
                if not member.startswith("_"):
                    yield f"mindview.{name}.{member}"
                    if inspect.isfunction(method := getattr(value, member, None)):
                        yield from signature(f"mindview.{name}.{member}", method)


def facts():
    return sorted({*commands(), *routes(), *python_names()})


if __name__ == "__main__":
    print(*facts(), sep="\n")
