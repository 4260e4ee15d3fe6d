"""Reads messages as JSON and writes what ROS's own Python classes make of them."""
import base64
import importlib
import io
import json
import re
import sys

import dynamic_reconfigure.srv
import genpy
import genpy.dynamic
import nav_msgs.srv
import std_srvs.srv

SERVICES = (nav_msgs.srv.GetPlan, nav_msgs.srv.GetMap, dynamic_reconfigure.srv.Reconfigure, std_srvs.srv.Trigger)


def find(name):
    package, short = name.split("/")
    kind = "srv" if short.endswith(("Request", "Response")) else "msg"
    return getattr(importlib.import_module(f"{package}.{kind}"), short)


def build(type_name, value):
    if type_name.endswith("]"):
        return [build(type_name.split("[")[0], item) for item in value]
    if type_name == "time":
        return genpy.Time(value["Sec"], value["Nsec"])
    if type_name == "duration":
        return genpy.Duration(value["Sec"], value["Nsec"])
    if "/" not in type_name:
        return value
    cls = find(type_name)
    fields = {key.lower(): item for key, item in value.items()}
    return cls(*[build(t, fields[slot.replace("_", "")]) for slot, t in zip(cls.__slots__, cls._slot_types)])


def bare_definition(cls):
    """The full text without comments or blank lines, with every nested type's package spelt out."""
    lines, owner = [], cls
    for line in cls._full_text.splitlines():
        words = re.sub(r"\s*=\s*", "=", line.split("#")[0]).split()
        if words[:1] == ["MSG:"]:
            owner = find(words[1])
        elif len(words) == 2 and words[1] in owner.__slots__:
            words[0] = owner._slot_types[owner.__slots__.index(words[1])]
        if words:
            lines.append(" ".join(words) + "\n")
    return "".join(lines)


def answer(question):
    name = question["Name"]
    cls, wire = find(name), io.BytesIO()
    build(name, question["Fields"]).serialize(wire)
    return {
        "Name": cls._type,
        "MD5": cls._md5sum,
        "Definition": bare_definition(cls),
        "MD5OfOurDefinition": genpy.dynamic.generate_dynamic(name, question["Definition"])[name]._md5sum,
        "Wire": base64.b64encode(wire.getvalue()).decode(),
    }


json.dump({
    "Services": [{"Name": s._type, "MD5": s._md5sum} for s in SERVICES],
    "Messages": [answer(question) for question in json.load(sys.stdin)],
}, sys.stdout)
