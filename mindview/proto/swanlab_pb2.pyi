from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Record(_message.Message):
    __slots__ = ("start", "finish", "scalar")
    START_FIELD_NUMBER: _ClassVar[int]
    FINISH_FIELD_NUMBER: _ClassVar[int]
    SCALAR_FIELD_NUMBER: _ClassVar[int]
    start: Start
    finish: Finish
    scalar: Scalar
    def __init__(self, start: _Optional[_Union[Start, _Mapping]] = ..., finish: _Optional[_Union[Finish, _Mapping]] = ..., scalar: _Optional[_Union[Scalar, _Mapping]] = ...) -> None: ...

class Time(_message.Message):
    __slots__ = ("seconds", "nanoseconds")
    SECONDS_FIELD_NUMBER: _ClassVar[int]
    NANOSECONDS_FIELD_NUMBER: _ClassVar[int]
    seconds: int
    nanoseconds: int
    def __init__(self, seconds: _Optional[int] = ..., nanoseconds: _Optional[int] = ...) -> None: ...

class Start(_message.Message):
    __slots__ = ("project", "name", "description", "tags", "group", "id", "time")
    PROJECT_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DESCRIPTION_FIELD_NUMBER: _ClassVar[int]
    TAGS_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    project: bytes
    name: bytes
    description: bytes
    tags: _containers.RepeatedScalarFieldContainer[bytes]
    group: bytes
    id: bytes
    time: Time
    def __init__(self, project: _Optional[bytes] = ..., name: _Optional[bytes] = ..., description: _Optional[bytes] = ..., tags: _Optional[_Iterable[bytes]] = ..., group: _Optional[bytes] = ..., id: _Optional[bytes] = ..., time: _Optional[_Union[Time, _Mapping]] = ...) -> None: ...

class Finish(_message.Message):
    __slots__ = ("state", "error")
    STATE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    state: int
    error: bytes
    def __init__(self, state: _Optional[int] = ..., error: _Optional[bytes] = ...) -> None: ...

class Scalar(_message.Message):
    __slots__ = ("key", "step", "time", "value")
    class Value(_message.Message):
        __slots__ = ("number",)
        NUMBER_FIELD_NUMBER: _ClassVar[int]
        number: float
        def __init__(self, number: _Optional[float] = ...) -> None: ...
    KEY_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    key: bytes
    step: int
    time: Time
    value: Scalar.Value
    def __init__(self, key: _Optional[bytes] = ..., step: _Optional[int] = ..., time: _Optional[_Union[Time, _Mapping]] = ..., value: _Optional[_Union[Scalar.Value, _Mapping]] = ...) -> None: ...
