"""Settings from YAML and from text, as their writers really spell them."""

import json

import pytest

from mindview.readers.settings import bounded
from mindview.readers.text_settings import settings_from_text, settings_prefix
from mindview.readers.yaml_settings import plain_yaml

LIGHTNING = """\
act: !!python/name:torch.nn.modules.activation.ReLU ''
data: !!python/object/apply:pathlib.PosixPath
- data
- set
kernel: !!python/tuple [3, 5]
lr: 1.0e-05
mode: !!python/object/apply:__main__.Mode [fast]
net: !!python/object:torch.nn.modules.linear.Linear {_modules: {}, training: true}
note: null
opt: &opt !!python/object:argparse.Namespace
  wd: 0.01
  _parent: *opt
scale: !!python/object/apply:numpy._core.multiarray.scalar
- !!python/object/apply:numpy.dtype {args: [f8, false, true]}
- !!binary |
  AAAAAAAA4D8=
"""


def from_yaml(text, encoding="utf-8"):
    return bounded(plain_yaml(text.encode(encoding)))


def test_python_tags_give_plain_values():
    assert from_yaml(LIGHTNING) == {
        "act": "ReLU",
        "data": "data/set",
        "kernel[0]": 3,
        "kernel[1]": 5,
        "lr": 1e-5,
        "mode": "fast",
        "net": "Linear",
        "opt.wd": 0.01,
        "scale": 0.5,
    }


def test_no_object_is_constructed(tmp_path):
    folder = tmp_path / "made"
    assert from_yaml(f"a: !!python/object/apply:os.mkdir ['{folder}']\nlr: 1") == {"a": str(folder), "lr": 1}
    assert not folder.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_yaml_as_people_type_it(encoding):
    text = "# é\r\nbase: &b {lr: 1e-3, id: 007}\r\nrun:\r\n  <<: *b\r\n  id: '5'\r\n  fast: True\r\n"
    expected = {"base.lr": 0.001, "base.id": "007", "run.lr": 0.001, "run.id": "5", "run.fast": True}
    assert from_yaml(text, encoding) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)), "4 MiB"),
        (f"a: &a {'x' * 100_000}\nb: [{'*a, ' * 1000}]", "4 MiB"),
        (f"a: &a {dict.fromkeys(range(1000), 1)}\nb: {{<<: [{'*a, ' * 1000}]}}", "200,000 values"),
        ("a: " + "[" * 10_000, "nest"),
        ("a: 1\nb: [1", "not valid YAML at line"),
        ("- 1", "no names"),
        ("a: \0", "not text"),
    ],
    ids=range(7),
)
def test_bad_yaml_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        from_yaml(text)


def test_a_long_list_is_one_setting():
    labels = {"0": "cat", "1": "dog"}
    settings = bounded({"classes": list(range(100)), "id2label": labels})
    assert settings == {"classes": json.dumps(list(range(100))), "id2label": json.dumps(labels)}


@pytest.mark.parametrize(
    "text",
    [
        '{"lr": 3e-4, "net": {"act": "relu"}, "fast": true, "none": null}',
        '```json\n\t{"lr": 3e-4, "net.act": "relu", "fast": true}\n```',
        "|param|value|\n|-|-|\n|lr|0.0003|\n|net.act|relu|\n|fast|True|\n|none|None|",
        "# Run\r\n\r\nName | Value\r\n:--- | ---:\r\n**lr** | 3E-4\r\n\r\n`net.act` | `relu`\r\nfast | TRUE",
        "\tlr:\t0.0003\n\tnet:\t\n\t  act:\trelu\n\tfast:\tTrue\n\tnone:\tNone",
        "lr=3e-4\nnet.act = relu\nfast=true",
        "Namespace(lr=0.0003, net={'act': 'relu'}, fast=True, none=None)",
        "{'lr': 0.0003, 'net': {'act': 'relu'}, 'fast': True}",
    ],
)
def test_each_spelling_of_settings_as_text(text):
    assert settings_from_text(text, None) == {"lr": 0.0003, "net.act": "relu", "fast": True}


def test_a_table_of_strings():
    assert settings_from_text("", [["beta", "0.005"]], "model") == {"model.beta": 0.005}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"lr": ', "not valid JSON"),
        ("A nice run", "not JSON, a table"),
        ('{"a":' * 5000, "nested|not valid"),
    ],
    ids=range(3),
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        settings_from_text(text, None)


def test_only_some_tags_hold_settings():
    tags = "args/text_summary", "Hyperparameters", "model_config/text_summary", "samples/text_summary"
    assert list(map(settings_prefix, tags)) == ["", "", "model", None]
