"""`mindview opcheck` on the sample."""

import csv
import json
import re
from pathlib import Path

import openpyxl
import pytest

from mindview.opcheck import spool
from tests.support.dumps import ROOT, SAMPLE, TRUTH, f16, verdicts

MANUAL = (Path(__file__).parents[2] / "docs/opcheck.md").read_text()


@pytest.fixture
def opcheck(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *flags, dump=ROOT: run_cli("opcheck", "-i", dump, *flags)


@pytest.fixture
def report(opcheck):
    return lambda *flags, **where: json.loads(opcheck("--json", *flags, **where)[1])


def ids(report):
    return [op["id"] for op in report["ops"]]


@pytest.mark.parametrize("jobs", [1, 3])
def test_every_verdict_of_the_sample(opcheck, tmp_path, jobs):
    status, output, _ = opcheck("--json", "-j", jobs)
    assert (status, verdicts(json.loads(output))) == (1, TRUTH)
    assert json.loads(output)["first_failure"]["id"] == "50_0_0"
    assert not list(tmp_path.iterdir())


def test_the_official_standard_differs_only_on_tiny_attention(report, opcheck):
    assert set(verdicts(report("--standard", "msit"))) - set(TRUTH) == {
        ("50_0_7", "PagedAttentionOperation", "fail")
    }
    assert [opcheck("-ids", "50_0_7", *flags)[0] for flags in ([], ["--standard", "msit"])] == [0, 1]


def test_advice_names_the_planted_faults(report):
    said = {op["id"]: " ".join([op["reason"], *op["advice"]]) for op in report()["ops"]}
    assert "normParam.epsilon = 1e-05 would give" in said["50_0_0"]
    assert "hasBias = false would give" in said["50_0_1_0"]
    assert "transposeB = false would give" in said["50_0_8_0"]
    assert "maskType = 1" in said["50_0_4"]
    assert "Only row [17] of 24" in said["50_2_4_0"]
    assert re.search("24 infinite.*overflowed", said["50_2_10_0"])
    assert [id for id, text in said.items() if "relative error misleads" in text] == ["50_0_7"]
    assert "wider dtype" in said["50_1"]
    assert "3_ElewiseOperation/after/outtensor0.bin is cut short" in said["50_3"]


def test_choosing_operators(report):
    assert ids(report("-ids", "50_2_4_0,0,50_2_10")) == ["0_0", "50_2_4_0", "50_2_10_0"]
    assert ids(report("-ids", "51", "-opname", "LINEAR,softmax")) == ["51_0_1", "51_0_8"]
    assert ids(report(dump=ROOT / "50_Decoder_layer/2_MlpGateUpWeightPack/4_LinearNoQuant")) == ["50_2_4_0"]
    for higher in SAMPLE, ROOT.parent.parent:
        found = report("-opname", "AllReduce", dump=higher)["ops"]
        assert [(op["device"], op["verdict"]) for op in found] == [("0_41872", "pass"), ("1_41873", "pass")]
    assert verdicts(report(dump=ROOT.parent)) == TRUTH


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-ids", "5"], "No operator has the id 5. The nearest are 50_0_0"),
        (["-ids", "50_1,50_2_4_1"], "The nearest are 50_2_4_0 (LinearOperation)"),
        (["-ids", "../1"], "is not an id"),
        (["-opname", "Lineer"], "The nearest are LinearOperation"),
        (["-ids", "52", "-opname", "Softmax"], "51_0_8 (SoftmaxOperation)"),
        (["-rerun"], "accelerator"),
        (["-opt"], "accelerator"),
        (["-metric", "abs", "ssim"], "'ssim' is not one of"),
        (["--leniency", "nan"], "--leniency"),
        (["--references", "none.py"], "no such file"),
        (["-o", SAMPLE / "truth.json"], "not a folder"),
        (["-i", "nowhere"], "no such folder"),
        (["-i", "."], "no dumped operators"),
    ],
)
def test_refusals(opcheck, flags, message):
    status, output, errors = opcheck(*flags)
    assert (status, output) == (2, "")
    assert message in errors


def test_an_msit_command_line_prints_and_saves(opcheck, tmp_path):
    flags = "-ids 50_0_1,50_3 -metric abs cos_sim kl -device 0 -pmode keep_origin_dtype -l info -o new"
    status, output, _ = opcheck(*flags.split())
    assert status == 1
    assert re.search(r"Max abs\. error +Cosine +KL\n50_0_1_0 +LinearOperation +fail +fail", output)
    assert "First failing operator in execution order: 50_0_1_0 LinearOperation" in output
    table, document, book = sorted((tmp_path / "new").iterdir())
    assert re.fullmatch(r"opcheck_result_\d{8}_\d{6}\.xlsx", book.name)
    assert ids(json.loads(document.read_text())) == ["50_0_1_0", "50_0_1_1", "50_3"]
    rows = list(csv.reader(table.read_text().splitlines()))
    assert [row[6] for row in rows] == ["precision_result", "FAILED", "PASS", "PASS", "PASS", "UNREADABLE"]
    assert rows[1][5] == "99.9%(error<0.0009765625)"
    sheet = list(openpyxl.load_workbook(book)["opcheck_result"].values)
    assert [[*map(str, row[:7])] for row in sheet] == [row[:7] for row in rows]
    assert sheet[1][7] == pytest.approx(float(rows[1][7]))
    opcheck(*flags.split())
    assert len(list((tmp_path / "new").iterdir())) == 6


def test_results_that_outgrow_memory(opcheck, monkeypatch):
    in_memory = opcheck("--json")
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 1)
    assert opcheck("--json") == in_memory
    assert '"max_abs_error":"Infinity"' in in_memory[1]


def test_a_quiet_table_lists_no_passes(opcheck):
    output = opcheck("-l", "error", "-ids", "50_1,50_3", dump=SAMPLE)[1]
    assert ("50_1" in output, "50_3" in output) == (False, True)


def test_names_stay_text(opcheck, dump, tmp_path):
    dump("=1+1\x1b[31m\udcff", {}, [f16([1])], [f16([1])])
    status, output, _ = opcheck(dump=tmp_path)
    assert (status, "\x1b" in output) == (0, False)
    assert ",'=1+1" in next(tmp_path.glob("*.csv")).read_text()
    assert openpyxl.load_workbook(next(tmp_path.glob("*.xlsx"))).active["B2"].data_type == "s"


def test_the_manuals_reference_and_metric(report, dump, tmp_path):
    for name, code in re.findall(r"```python\n# (\w+\.py)\n(.*?)```", MANUAL, re.DOTALL):
        (tmp_path / name).write_text(code)
    for output in [-1, 0.5, 1], [-3, 0.5, 1]:
        dump("Clip", {"limit": 1}, [f16([-3, 0.5, 2])], [f16(output)])
    ops = report("--references", "my_ops.py", "-alg", "my_metrics.py:mean_error", dump=tmp_path)["ops"]
    assert [op["verdict"] for op in ops] == ["pass", "fail"]
    assert float(ops[1]["outputs"][0]["custom"]["mean_error"]) == pytest.approx(2 / 3)
    assert report(dump=tmp_path)["counts"]["unsupported"] == 2


def test_the_manuals_investigation(opcheck):
    sessions = re.findall(r"```console\n\$ mindview opcheck -i \$DUMP(.*?)\n(.*?)```", MANUAL, re.DOTALL)
    assert len(sessions) >= 3
    for flags, shown in sessions:
        printed = " ".join(opcheck(*flags.split())[1].split())
        for part in shown.split("…"):
            assert " ".join(part.split()) in printed
