"""CSV and JSON Lines: which files are logs, how people save them, and how they grow and change."""

import codecs
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mindview.loading.open_file import OpenFile
from mindview.queries.runs.status import status
from mindview.readers.trackers import bulk, lines, tables
from tests.support.trackers import curves, warnings, write

CLEAN = "step,loss,val_loss\n500,2.5,2.75\n1000,1.25,\n1500,-0.875,1234.5\n"
READ = {"loss": "500:2.5 1000:1.25 1500:-0.875", "val_loss": "500:2.75 1500:1234.5"}
SEMICOLONS = CLEAN.replace(",", ";")

AS_SAVED = {
    "semicolons": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", " | "),
    "spaces": CLEAN.replace(",\n", ",NA\n").replace(",", "   "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "thousands": "step;loss;val_loss\n500;2,5;2,75\n1.000;1,25;\n1.500;\u22120,875;1.234,5\n",
    "quoted thousands": CLEAN.replace("1000", '"1,000"').replace("1234.5", '"1,234.5"'),
    "quoted decimal commas": 'step,loss,val_loss\n500,"2,5","2,75"\n1000,"1,25",\n1500,"-0,875","1234,5"\n',
    "upper case": CLEAN.replace("step", "STEP"),
    "empty rows": "\n\n" + CLEAN.replace("\n", "\n,,\n\n"),
    "a title": "Run 7, 14 March 2026\nSeed,42\n\n" + CLEAN,
    "a separator line": "sep=;\n" + SEMICOLONS,
    "a commented header": "# made by train.py\n# " + CLEAN,
    "the header again": CLEAN.replace("1000", "step,loss,val_loss\n1000"),
    "empty last columns": CLEAN.replace("\n", ",,\n"),
    "an index": ",step,loss,val_loss\n0,500,2.5,2.75\n1,1000,1.25,\n2,1500,-0.875,1234.5\n",
    "tensors": CLEAN.replace("1.25", "\"tensor(1.25, device='cuda:0')\"").replace("2.5", "np.float32(2.5)"),
    "no last line end": CLEAN.rstrip(),
    "Windows": codecs.BOM_UTF8 + CLEAN.replace("\n", "\r\n").encode(),
    "old Mac": CLEAN.replace("\n", "\r"),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "a line in a cell": 'step,loss,val_loss,note\n500,2.5,2.75,"a,\nb"\n1000,1.25,,c\n1500,-0.875,1234.5,d\n',
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_table_as_people_save_it(how, tmp_path, load):
    write(tmp_path / "History.CSV", AS_SAVED[how])
    logs = load(tmp_path)
    assert (curves(logs), warnings(logs)) == (READ, [])


@pytest.mark.parametrize(
    ("content", "read", "message"),
    [
        (
            "step;loss\n1;1,234\n2;2\n",
            "2:2",
            "Skipped 'loss' in line 2 of log.csv: the comma in '1,234' may mark decimals or thousands",
        ),
        ("step,loss\n1,1\n2,#DIV/0!\n3,3\n", "1:1 3:3", "line 3 of log.csv: '#DIV/0!' is not a number."),
        (
            "step,loss\n1,1\n2,0,5\n3,3\n",
            "1:1 3:3",
            "line 3 of log.csv: it has 3 cells, and the header has 2.",
        ),
        ("step,loss\n1,1\n2,2\nMean,1.5\n", "1:1 2:2", "line 4 of log.csv: its step, 'Mean', is not a whole"),
        ('step,loss\n1,1\n2,"2"x\n3,3\n', "1:1 3:3", "line 3 of log.csv: it has a stray quote"),
        ('step,loss\n1,1\n2,2\n3,"3\n4,4\n', "1:1 2:2", "lines 4 to 5 of log.csv: a quote is never closed."),
        (
            "step,date,loss\n1,01/02/2026,1\n2,02/02/2026,2\n",
            "1:1 2:2",
            "'01/02/2026' does not start with its",
        ),
        (
            '{"step": 1, "loss": 1}\n{"step": 2, "lo\0\0\n{"step": 3, "loss": NaN}\n',
            "1:1 3:nan",
            "Skipped line 2 of log.csv: it is not a JSON object.",
        ),
    ],
)
def test_what_cannot_be_read_is_named_and_loses_nothing_else(content, read, message, tmp_path, load):
    write(tmp_path / "log.csv", content)
    logs = load(tmp_path)
    [warning] = warnings(logs)
    assert (curves(logs), message in warning) == ({"loss": read}, True), warning


@pytest.mark.parametrize(
    ("name", "content", "read"),
    [
        ("dqn_2.csv", "Epoch,Loss\n1,3\n2,2\n", {"Loss": "1:3 2:2"}),
        ("dqn.csv", "ep_rew_mean,time/total_timesteps\n3,10\n4,20\n", {"ep_rew_mean": "10:3 20:4"}),
        ("run-a.csv", "Wall time,Step,Value\n1.7e9,1,3\n1.8e9,2,2\n", {"Value": "1:3 2:2"}),
        ("progress.csv", "loss,num episodes\n3,4\n2,9\n", {"loss": "4:3 9:2"}),
        (
            "log.csv",
            "epoch,phase,loss\n1,train,3\n1,val,4\n2,train,1\n2,val,2\n",
            {"train/loss": "1:3 2:1", "val/loss": "1:4 2:2"},
        ),
        ("log.csv", "step,tag,value\n1,loss,3\n1,lr,4\n2,loss,1\n", {"loss": "1:3 2:1", "lr": "1:4"}),
        (
            "log.csv",
            "episode,steps,reward\n1,5,1\n2,7,2\n3,6,3\n4,9,4\n",
            {"steps": "1:5 2:7 3:6 4:9", "reward": "1:1 2:2 3:3 4:4"},
        ),
        ("history.csv", "loss,val_loss\n3,4\n2,3\n1,2\n", {"loss": "0:3 1:2 2:1", "val_loss": "0:4 1:3 2:2"}),
        ("log.csv", "epoch,loss\n0.5,3\n1,2\n1.5,1\n", {"epoch": "0:0.5 1:1 2:1.5", "loss": "0:3 1:2 2:1"}),
        ("log.csv", "step,loss\n1,3\nstep,lr,loss\n2,0.5,2\n", {"loss": "1:3 2:2", "lr": "2:0.5"}),
        (
            "train.log",
            '{"config": {"lr": 0.1}}\n{"step": 5, "loss": "0.5"}\n{"acc": 1}\n{"step": 9, "loss": 2}',
            {"loss": "5:0.5 9:2", "acc": "5:1"},
        ),
    ],
)
def test_logs_as_scripts_write_them(name, content, read, tmp_path, load):
    write(tmp_path / name, content)
    logs = load(tmp_path)
    assert (curves(logs), warnings(logs)) == (read, [])
    assert logs.run(".").facts.settings == ({"lr": 0.1} if "config" in content else {})


@pytest.mark.parametrize(
    "time",
    ["1773482400.5", "1773482400500", "2026-03-14T11:00:00.5+01:00", "2026/03/14 10:00:00.5 UTC"],
)
def test_a_column_of_times_is_the_wall_time(time, tmp_path, load):
    write(tmp_path / "log.csv", f"step,timestamp,loss\n1,{time},3\n")
    logs = load(tmp_path)
    assert curves(logs) == {"loss": "1:3"}
    assert logs.run(".").scalars("loss").wall_times.tolist() == [1773482400.5]


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("gps_log.csv", "epoch,lat,accuracy\n1773482400,1.5,3\n1773482401,1.5,4\n", "does not count upwards"),
        ("sensor_log.csv", "step,acc_x,packet_loss\n1,1.5,3\n2,1.5,4\n", "no column such as loss"),
        ("results.csv", "model,epoch,loss\nsvm,3,0.5\ntree,7,0.25\nnet,9,0.3\n", "another 'model'"),
        ("results.csv", "lr,train_loss,val_loss\n0.1,1,2\n0.2,2,3\n0.3,1,2\n", "no column such as step"),
        ("eval_log.csv", "step,label,pred,loss\n1,1,0,0.5\n2,1,1,0.25\n", "the rows are examples"),
        ("metrics.json", '{"epoch": 3, "eval_loss": 0.5}\n', "one row"),
        ("history.json", '{\n "loss": [1, 2]\n}\n', "not one JSON object on each line"),
        ("log.csv", "1,0.5\n2,0.25\n", "no header"),
        (
            "log.jsonl",
            '{"step": 1, "a": "x", "b": "y", "reward": 1}\n{"step": 2, "a": "x", "b": "z", "reward": 0}\n',
            "not numbers",
        ),
    ],
)
def test_a_lookalike_is_no_run_and_says_why(name, content, reason, tmp_path, load):
    write(tmp_path / name, content)
    logs = load(tmp_path)
    [miss] = status(logs).near_misses
    assert (logs.runs(), miss.file, reason in miss.reason) == ([], name, True), miss


def test_a_file_that_the_user_names_needs_only_numbers(tmp_path, load):
    path = write(tmp_path / "0001.dat", "x;name\n1,5;a\n2,5;b\n")
    assert load(tmp_path).runs() == []
    logs = load(path)
    assert curves(logs) == {"x": "0:1.5 1:2.5"}
    assert logs.run(".").facts.details == {
        "Step column": "None, so rows are counted from 0",
        "Text, not charted": "name",
        "Decimal mark": "Comma",
    }


def test_the_logs_of_one_folder_are_one_run_only_if_they_share_no_curve(tmp_path, load):
    write(tmp_path / "one/train.csv", "epoch,train_loss\n1,1\n2,2\n")
    write(tmp_path / "one/train.jsonl", '{"epoch": 1, "train_loss": 1}\n{"epoch": 2, "train_loss": 2}\n')
    write(tmp_path / "one/val_log.csv", "epoch,val_loss\n2,3\n")
    write(tmp_path / "two/keras.csv", "epoch,loss\n0,1\n1,2\n")
    write(tmp_path / "two/mine.csv", "step,loss\n1,5\n2,6\n")
    logs = load(tmp_path)
    assert {run.name: curves(logs, run.name) for run in logs.runs()} == {
        "one": {"train_loss": "1:1 2:2", "val_loss": "2:3"},
        "two/keras.csv": {"loss": "0:1 1:2"},
        "two/mine.csv": {"loss": "1:5 2:6"},
    }


@pytest.fixture
def bytes_read(monkeypatch):
    """The path and size of each read."""
    reads, read_into = [], OpenFile._read_into

    def counted(self, view, offset):
        reads.append((self.listed.path, count := read_into(self, view, offset)))
        return count

    monkeypatch.setattr(OpenFile, "_read_into", counted)
    return reads


def test_a_data_set_is_not_read_to_decide(tmp_path, load, bytes_read):
    rows = "step,length,label\n" + "1,0.5,cat\n" * 20_000
    for name in "sample_1.csv", "00001.tsv", "3fa9c0e1.jsonl", "train.csv":
        write(tmp_path / "data" / name, rows)
    assert load(tmp_path).runs() == []
    assert {path for path, _ in bytes_read} == {str(tmp_path / "data/train.csv")}
    assert max(count for _, count in bytes_read) <= 16 << 10


@pytest.mark.parametrize("row", ["{0},0.{0}5\n", '{{"step": {0}, "loss": 0.{0}5}}\n'])
def test_an_append_costs_its_own_size(row, tmp_path, load, bytes_read):
    log = write(
        tmp_path / "logs/log.txt", "step,loss\n" * (row[1] == "0") + "".join(map(row.format, range(50_000)))
    )
    load(log.parent, tmp_path / "workspace").close()
    write(log, row.format(50_000), "a")
    bytes_read.clear()
    logs = load(log.parent, tmp_path / "workspace")
    assert (logs.run(".").points, sum(count for _, count in bytes_read) < 150_000) == (50_001, True)


def test_a_torn_line_is_waited_for(tmp_path, load):
    log = write(tmp_path / "log.csv", "step,loss\n1,0.53125\n2,0.28125\n3,0.1")
    logs = load(tmp_path)
    for more, read in ("", ""), ("25\n4,0.5", " 3:0.125"), ("\n", " 3:0.125 4:0.5"):
        write(log, more, "a")
        logs.refresh()
        assert (curves(logs), warnings(logs)) == ({"loss": "1:0.53125 2:0.28125" + read}, [])


@pytest.mark.parametrize(
    ("more", "last"), [("25\n", "2:0.125"), ("\r\n3,3\n", "2:0.1 3:3"), ("\n3,3\n", "2:0.1 3:3")]
)
def test_a_last_line_that_looked_whole_is_put_right(more, last, tmp_path, load):
    log = write(tmp_path / "log.csv", "step,loss\n1,0.5\n2,0.1")
    logs = load(tmp_path)
    write(log, more, "a")
    logs.refresh()
    assert curves(logs) == {"loss": f"1:0.5 {last}"}


def test_lightning_rewrites_its_file_for_a_new_key(tmp_path, load):
    log = write(tmp_path / "version_0/metrics.csv", "epoch,loss,step\r\n0,3,1\r\n")
    logs = load(tmp_path)
    for content in "", "acc,epo", "acc,epoch,loss,step\r\n", "acc,epoch,loss,step\r\n,0,3,1\r\n0.5,0,,1\r\n":
        write(log, content)
        logs.refresh()
        assert warnings(logs) == []
    assert curves(logs, "version_0") == {"acc": "1:0.5", "epoch": "1:0 1:0", "loss": "1:3"}


@pytest.mark.parametrize("how", ["Windows", "UTF-16", "a title", "a line in a cell", "thousands", "JSON"])
def test_a_log_read_in_pieces_ends_as_a_fresh_start(how, tmp_path, load):
    rows = [{"step": 500, "loss": 2.5, "val_loss": 2.75}, {"step": 1000, "loss": 1.25}]
    rows.append({"step": 1500, "loss": -0.875, "val_loss": 1234.5})
    content = AS_SAVED.get(how) or "".join(f"{json.dumps(row)}\n" for row in rows)
    content, logs = content.encode() if isinstance(content, str) else content, load(tmp_path)
    for start in range(0, len(content), 3):
        write(tmp_path / "log.txt", content[start : start + 3], "a")
        logs.refresh()
    assert (curves(logs), warnings(logs)) == (READ, [])


NUMBERS = st.one_of(
    st.floats().map(repr), st.sampled_from(["", "", "0", "-0", "1e400", "+1", "1.", ".5", "NaN"])
)
ODD = st.sampled_from(["NA", " 1", "x", "1_0", '"1"', "1,2", "\n", "#", "\r", "0x10", "1e", "2.5", "\xe9"])


@settings(max_examples=settings().max_examples // 3)
@given(
    rows=st.lists(
        st.tuples(st.integers(-5, 10**6).map(str), NUMBERS, NUMBERS, NUMBERS), min_size=1, max_size=30
    ),
    odd=st.lists(st.tuples(st.integers(0, 29), st.integers(0, 3), ODD), max_size=1),
    end=st.sampled_from(["\n", "\r\n"]),
)
def test_reading_by_columns_gives_what_reading_by_rows_does(rows, odd, end, tmp_path_factory, load):
    rows, folder = [list(row) for row in rows], tmp_path_factory.mktemp("table")
    for row, column, cell in odd:
        rows[row % len(rows)][column] = cell
    first = [["step", "loss", "acc", "time"], *([str(step), "1.5", "0", "1.7e9"] for step in range(120))]
    write(folder / "log.csv", "".join(",".join(row) + end for row in first + rows))
    answers = []
    for bulk_bytes in 0, math.inf:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(tables, "BULK_BYTES", bulk_bytes)
            patch.setattr(lines, "BLOCK_BYTES", 1024)
            with load(folder) as logs:
                times = logs.run(".").scalars("loss", all_writes=True).wall_times.tolist()
                answers.append((curves(logs), times, warnings(logs)))
    assert answers[0] == answers[1]


def test_a_large_sparse_table_is_read_by_columns(tmp_path, load, monkeypatch):
    parsed, parse = [], bulk.parse
    monkeypatch.setattr(bulk, "parse", lambda *arguments: parsed.append(parse(*arguments)) or parsed[-1])
    rows = (f"{step},a,{step % 2},,\r\n{step},b,,nan,\r\n" for step in range(5000))
    write(tmp_path / "log.csv", "step,note,loss,val_loss,never\r\n" + "".join(rows))
    read = curves(load(tmp_path))
    assert (len(parsed), all(parsed), list(read)) == (1, True, ["loss", "val_loss"])
    assert (read["loss"][-13:], read["val_loss"][-17:]) == ("4998:0 4999:1", "4998:nan 4999:nan")


def test_input_past_a_limit_is_refused(tmp_path, load, monkeypatch):
    monkeypatch.setattr(lines, "BLOCK_BYTES", 1 << 10)
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 1 << 20)
    write(tmp_path / "long/log.csv", "step,loss\n1,1\n2,2\n3," + "9" * (1 << 20))
    wide = {"step": 3} | {f"loss_{number}": 1 for number in range(20_001)}
    write(
        tmp_path / "wide/log.jsonl",
        f'{{"step": 1, "loss": 1}}\n{{"step": 2, "loss": 2}}\n{json.dumps(wide)}\n',
    )
    logs = load(tmp_path)
    assert curves(logs, "long") == curves(logs, "wide") == {"loss": "1:1 2:2"}
    assert sorted(warnings(logs)) == [
        "Cannot read log.csv: line 4 is longer than 1 MB.",
        "Cannot read log.jsonl: it has more than 20,000 tags.",
    ]


def test_mmengine_s_config_is_parsed_and_never_run(tmp_path, load):
    write(tmp_path / "vis_data/scalars.json", '{"step": 1, "loss": 1}\n')
    code = f"model = dict(depth=18, sizes=(1, dict(a=-2)))\nhook = open({str(tmp_path / 'ran')!r}, 'w')\n"
    write(tmp_path / "vis_data/config.py", code)
    found = load(tmp_path).run(".").facts.settings
    assert found.pop("hook").startswith("open(")
    assert found == {"model.depth": 18, "model.sizes[0]": 1, "model.sizes[1].a": -2}
    assert not (tmp_path / "ran").exists()


def test_detectron2_with_its_planned_length(tmp_path, load):
    rows = ({"iteration": step, "total_loss": 1} for step in (19, 39, 19))
    write(tmp_path / "metrics.json", "".join(f"{json.dumps(row)}\n" for row in rows))
    write(tmp_path / "config.yaml", "SOLVER:\n  MAX_ITER: 300\n")
    logs = load(tmp_path)
    run = logs.run(".")
    assert (run.format, run.facts.planned_steps, run.facts.settings) == (
        "detectron2",
        299,
        {"SOLVER.MAX_ITER": 300},
    )
    assert curves(logs) == {"total_loss": "19:1 39:1 19:1"}


def test_the_trainer_s_newest_whole_checkpoint_counts(tmp_path, load):
    def state(step):
        history = [{"step": each, "loss": each} for each in range(1, step + 1)]
        return json.dumps({"global_step": step, "log_history": history, "max_steps": 3}, indent=2)

    write(tmp_path / "checkpoint-2/trainer_state.json", state(2))
    write(tmp_path / "checkpoint-2/config.json", '{"hidden_size": 8}')
    logs = load(tmp_path)
    for content, read, ended in (state(3)[:-30], "1:1 2:2", None), (state(3), "1:1 2:2 3:3", "finished"):
        assert logs.run(".").facts.settings == {"model.hidden_size": 8}
        write(tmp_path / "checkpoint-3/trainer_state.json", content)
        logs.refresh()
        assert (curves(logs), logs.run(".").facts.state, warnings(logs)) == ({"loss": read}, ended, [])
