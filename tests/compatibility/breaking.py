"""The ways in which one OpenAPI 3.1 document breaks a program written against an earlier one.

An input may only widen. A reply may only narrow, gain fields, or gain kinds of event.
"""

import re
from math import inf

NOTES = {"description", "title", "example", "examples", "deprecated", "x-spec-enum-id", "x-extensible-enum"}
NESTED = ("items", "x-event", "additionalProperties")
LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
UNDERSTOOD = {"type", "enum", "properties", "required", "pattern", "anyOf", *NESTED, *LOWER, *UPPER, *NOTES}

# No program can tell in general whether one pattern admits all that another does, so each pair is listed.
WIDER_PATTERNS = {("^[A-Za-z0-9_-]{1,64}$", r"^\s*[A-Za-z0-9_-]{1,64}\s*$")}


def breaking_changes(old, new):
    return list(Comparison(old, new).changes())


class Comparison:
    def __init__(self, old, new):
        self.old, self.new = old, new

    def changes(self):
        schemes = (document["components"]["securitySchemes"] for document in (self.old, self.new))
        for name, old, new in pairs(*schemes):
            if old != new:
                yield f"the security scheme {name} changed"
        # Generated clients name their types after these.
        for name in self.old["components"]["schemas"].keys() - self.new["components"]["schemas"].keys():
            yield f"the type {name} is gone"
        for path, methods in self.old["paths"].items():
            for method, old, new in pairs(methods, self.new["paths"].get(path, {})):
                changes = self.operation(old, new) if new else ["is gone"]
                yield from (f"{method.upper()} {path} {change}" for change in changes)

    def operation(self, old, new):
        if old["operationId"] != new["operationId"]:
            yield "has another operationId"
        if any(way not in new.get("security", [{}]) for way in old.get("security", [{}])):
            yield "needs other credentials"
        if scope_of(old) != scope_of(new) and scope_of(new):
            yield "needs another scope"
        yield from self.fields(parameters_of(old), parameters_of(new), "parameter", sent=True)
        old_body, new_body = old.get("requestBody", {}), new.get("requestBody", {})
        if new_body.get("required") and not old_body.get("required"):
            yield "body is newly required"
        yield from self.content(old_body, new_body, "body", sent=True)
        for status, before, after in pairs(old["responses"], new["responses"]):
            if after is None:
                yield f"{status} is gone"
                continue
            yield from (f"{status} error {code} is gone" for code in codes_of(before) - codes_of(after))
            yield from self.fields(headers_of(before), headers_of(after), f"{status} header", sent=False)
            yield from self.content(before, after, status, sent=False)

    def content(self, old, new, where, sent):
        for media_type, before, after in pairs(old.get("content", {}), new.get("content", {})):
            if after is None:
                yield f"{where} as {media_type} is gone"
            else:
                yield from self.schema(before["schema"], after["schema"], where, sent)

    def schema(self, old, new, where, sent):
        old, new = resolved(old, self.old), resolved(new, self.new)
        # Whatever `inner` allows, `outer` must allow too.
        inner, outer = (old, new) if sent else (new, old)
        verb = "narrowed" if sent else "widened"
        for key in ("type", "enum"):
            if key in outer and not (key in inner and set(inner[key]) <= set(outer[key])):
                yield f"{where} {key} {verb}"
        if not sent or values_of(new):
            yield from (f"{where} lost the value {value}" for value in values_of(old) - values_of(new))
        for key in LOWER:
            if inner.get(key, -inf) < outer.get(key, -inf):
                yield f"{where} {key} {verb}"
        for key in UPPER:
            if inner.get(key, inf) > outer.get(key, inf):
                yield f"{where} {key} {verb}"
        patterns = inner.get("pattern"), outer.get("pattern")
        if patterns[1] not in (None, patterns[0]) and patterns not in WIDER_PATTERNS:
            yield f"{where} pattern {verb}"
        for key in (old.keys() | new.keys()) - UNDERSTOOD:
            if old.get(key) != new.get(key):
                yield f"{where} {key} changed"
        for key in NESTED:
            before, after = old.get(key, True), new.get(key, True)
            if before is not False and after is False:
                yield f"{where} {key} is newly refused"
            elif before is not False and (key in old or key in new):
                yield from self.schema(before, after, f"{where}[]", sent)
        for kind, before, after in pairs(events_of(old, self.old), events_of(new, self.new)):
            yield from (
                self.schema(before, after, f"{where} {kind}", sent) if after else [f"{where} {kind} is gone"]
            )
        yield from self.fields(old, new, where, sent)

    def fields(self, old, new, where, sent):
        for name, before, after in pairs(old.get("properties", {}), new.get("properties", {})):
            if after is None:
                yield f"{where}.{name} is gone"
            else:
                yield from self.schema(before, after, f"{where}.{name}", sent)
        before, after = set(old.get("required", ())), set(new.get("required", ()))
        for name in after - before if sent else before - after:
            yield f"{where}.{name} is newly {'required' if sent else 'optional'}"


def pairs(old, new):
    return [(key, value, new.get(key)) for key, value in old.items()]


def resolved(schema, document):
    """With references followed, `type` as a list, and a choice of one thing or null as a nullable thing."""
    match schema:
        case True:
            return {}
        case {"$ref": reference, **rest}:
            return resolved(document["components"]["schemas"][reference.rpartition("/")[2]] | rest, document)
        case {"allOf": [only], **rest}:
            return resolved(only | rest, document)
        case {"oneOf": [only, {"type": "null"}], **rest}:
            thing = resolved(only | rest, document)
            return thing | {"type": [*thing["type"], "null"]}
        case {"discriminator": _, "oneOf": events, **rest}:
            return {"anyOf": events, **rest}
        case {"type": str(name)}:
            return schema | {"type": [name]}
    return schema


def values_of(schema):
    """Those of an enum, or of a string whose description lists the values so far."""
    listed = schema.get("description", "").partition("So far one of")[2]
    return {*filter(None, schema.get("enum", ())), *re.findall(r"`(\w+)`", listed)}


def events_of(schema, document):
    events = [resolved(each, document) for each in schema.get("anyOf", ())]
    return {f"event {kind}": each for each in events for kind in each["properties"]["type"].get("enum", ())}


def as_object(named):
    return {
        "properties": {name: each["schema"] for name, each in named.items()},
        "required": [name for name, each in named.items() if each.get("required")],
    }


def parameters_of(operation):
    return as_object({f"{each['in']}.{each['name']}": each for each in operation.get("parameters", ())})


def headers_of(response):
    return as_object(response.get("headers", {}))


def codes_of(response):
    examples = response.get("content", {}).get("application/problem+json", {}).get("examples", {})
    return {example["value"]["code"] for example in examples.values()}


def scope_of(operation):
    return re.findall(r"Needs the `(\w+)` scope", operation.get("description", ""))
