from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Record(_message.Message):
    __slots__ = ("history", "old_output", "config", "system", "tensorboard", "metric", "output", "run", "exit", "environment", "logged_line")
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    OLD_OUTPUT_FIELD_NUMBER: _ClassVar[int]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    TENSORBOARD_FIELD_NUMBER: _ClassVar[int]
    METRIC_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_FIELD_NUMBER: _ClassVar[int]
    RUN_FIELD_NUMBER: _ClassVar[int]
    EXIT_FIELD_NUMBER: _ClassVar[int]
    ENVIRONMENT_FIELD_NUMBER: _ClassVar[int]
    LOGGED_LINE_FIELD_NUMBER: _ClassVar[int]
    history: History
    old_output: Output
    config: Config
    system: System
    tensorboard: TensorBoardFolder
    metric: Metric
    output: Output
    run: Run
    exit: Exit
    environment: Environment
    logged_line: LoggedLine
    def __init__(self, history: _Optional[_Union[History, _Mapping]] = ..., old_output: _Optional[_Union[Output, _Mapping]] = ..., config: _Optional[_Union[Config, _Mapping]] = ..., system: _Optional[_Union[System, _Mapping]] = ..., tensorboard: _Optional[_Union[TensorBoardFolder, _Mapping]] = ..., metric: _Optional[_Union[Metric, _Mapping]] = ..., output: _Optional[_Union[Output, _Mapping]] = ..., run: _Optional[_Union[Run, _Mapping]] = ..., exit: _Optional[_Union[Exit, _Mapping]] = ..., environment: _Optional[_Union[Environment, _Mapping]] = ..., logged_line: _Optional[_Union[LoggedLine, _Mapping]] = ...) -> None: ...

class Time(_message.Message):
    __slots__ = ("seconds", "nanoseconds")
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    NANOSECONDS_FIELD_NUMBER: _ClassVar[int]
    seconds: int
    nanoseconds: int
    def __init__(self, seconds: _Optional[int] = ..., nanoseconds: _Optional[int] = ...) -> None: ...

class Item(_message.Message):
    __slots__ = ("key", "path", "null", "boolean", "integer", "number", "text", "typed_json", "json")
    KEY_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    NULL_FIELD_NUMBER: _ClassVar[int]
    BOOLEAN_FIELD_NUMBER: _ClassVar[int]
    INTEGER_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TYPED_JSON_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    key: bytes
    path: _containers.RepeatedScalarFieldContainer[bytes]
    null: int
    boolean: bool
    integer: int
    number: float
    text: bytes
    typed_json: bytes
    json: bytes
    def __init__(self, key: _Optional[bytes] = ..., path: _Optional[_Iterable[bytes]] = ..., null: _Optional[int] = ..., boolean: bool = ..., integer: _Optional[int] = ..., number: _Optional[float] = ..., text: _Optional[bytes] = ..., typed_json: _Optional[bytes] = ..., json: _Optional[bytes] = ...) -> None: ...

class History(_message.Message):
    __slots__ = ("items", "step")
    class Step(_message.Message):
        __slots__ = ("number",)
        NUMBER_FIELD_NUMBER: _ClassVar[int]
        number: int
        def __init__(self, number: _Optional[int] = ...) -> None: ...
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    items: _containers.RepeatedScalarFieldContainer[bytes]
    step: History.Step
    def __init__(self, items: _Optional[_Iterable[bytes]] = ..., step: _Optional[_Union[History.Step, _Mapping]] = ...) -> None: ...

class Config(_message.Message):
    __slots__ = ("updated", "removed")
    UPDATED_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    updated: _containers.RepeatedCompositeFieldContainer[Item]
    removed: _containers.RepeatedCompositeFieldContainer[Item]
    def __init__(self, updated: _Optional[_Iterable[_Union[Item, _Mapping]]] = ..., removed: _Optional[_Iterable[_Union[Item, _Mapping]]] = ...) -> None: ...

class System(_message.Message):
    __slots__ = ("time", "items")
    TIME_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    time: Time
    items: _containers.RepeatedCompositeFieldContainer[Item]
    def __init__(self, time: _Optional[_Union[Time, _Mapping]] = ..., items: _Optional[_Iterable[_Union[Item, _Mapping]]] = ...) -> None: ...

class TensorBoardFolder(_message.Message):
    __slots__ = ("folder",)
    FOLDER_FIELD_NUMBER: _ClassVar[int]
    folder: bytes
    def __init__(self, folder: _Optional[bytes] = ...) -> None: ...

class Metric(_message.Message):
    __slots__ = ("name", "glob", "axis")
    NAME_FIELD_NUMBER: _ClassVar[int]
    GLOB_FIELD_NUMBER: _ClassVar[int]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    name: bytes
    glob: bytes
    axis: bytes
    def __init__(self, name: _Optional[bytes] = ..., glob: _Optional[bytes] = ..., axis: _Optional[bytes] = ...) -> None: ...

class Output(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: bytes
    def __init__(self, text: _Optional[bytes] = ...) -> None: ...

class LoggedLine(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: bytes
    def __init__(self, text: _Optional[bytes] = ...) -> None: ...

class Run(_message.Message):
    __slots__ = ("id", "project", "config", "group", "job_type", "name", "notes", "tags", "sweep", "host", "started")
    ID_FIELD_NUMBER: _ClassVar[int]
    PROJECT_FIELD_NUMBER: _ClassVar[int]
    CONFIG_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    JOB_TYPE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NOTES_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    SWEEP_FIELD_NUMBER: _ClassVar[int]
    HOST_FIELD_NUMBER: _ClassVar[int]
    STARTED_FIELD_NUMBER: _ClassVar[int]
    id: bytes
    project: bytes
    config: Config
    group: bytes
    job_type: bytes
    name: bytes
    notes: bytes
    tags: _containers.RepeatedScalarFieldContainer[bytes]
    sweep: bytes
    host: bytes
    started: Time
    def __init__(self, id: _Optional[bytes] = ..., project: _Optional[bytes] = ..., config: _Optional[_Union[Config, _Mapping]] = ..., group: _Optional[bytes] = ..., job_type: _Optional[bytes] = ..., name: _Optional[bytes] = ..., notes: _Optional[bytes] = ..., tags: _Optional[_Iterable[bytes]] = ..., sweep: _Optional[bytes] = ..., host: _Optional[bytes] = ..., started: _Optional[_Union[Time, _Mapping]] = ...) -> None: ...

class Exit(_message.Message):
    __slots__ = ("code", "incomplete")
    CODE_FIELD_NUMBER: _ClassVar[int]
    INCOMPLETE_FIELD_NUMBER: _ClassVar[int]
    code: int
    incomplete: bool
    def __init__(self, code: _Optional[int] = ..., incomplete: bool = ...) -> None: ...

class Environment(_message.Message):
    __slots__ = ("arguments", "program", "git")
    class Git(_message.Message):
        __slots__ = ("commit",)
        COMMIT_FIELD_NUMBER: _ClassVar[int]
        commit: bytes
        def __init__(self, commit: _Optional[bytes] = ...) -> None: ...
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    PROGRAM_FIELD_NUMBER: _ClassVar[int]
    GIT_FIELD_NUMBER: _ClassVar[int]
    arguments: _containers.RepeatedScalarFieldContainer[bytes]
    program: bytes
    git: Environment.Git
    def __init__(self, arguments: _Optional[_Iterable[bytes]] = ..., program: _Optional[bytes] = ..., git: _Optional[_Union[Environment.Git, _Mapping]] = ...) -> None: ...
