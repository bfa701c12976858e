from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Config(_message.Message):
    __slots__ = ("embeddings",)
    EMBEDDINGS_FIELD_NUMBER: _ClassVar[int]
    embeddings: _containers.RepeatedCompositeFieldContainer[Embedding]
    def __init__(self, embeddings: _Optional[_Iterable[_Union[Embedding, _Mapping]]] = ...) -> None: ...

class Embedding(_message.Message):
    __slots__ = ("tensor_name", "metadata_path", "tensor_shape", "sprite", "tensor_path")
    class Sprite(_message.Message):
        __slots__ = ("image_path", "single_image_dim")
        IMAGE_PATH_FIELD_NUMBER: _ClassVar[int]
        SINGLE_IMAGE_DIM_FIELD_NUMBER: _ClassVar[int]
        image_path: str
        single_image_dim: _containers.RepeatedScalarFieldContainer[int]
        def __init__(self, image_path: _Optional[str] = ..., single_image_dim: _Optional[_Iterable[int]] = ...) -> None: ...
    TENSOR_NAME_FIELD_NUMBER: _ClassVar[int]
    METADATA_PATH_FIELD_NUMBER: _ClassVar[int]
    TENSOR_SHAPE_FIELD_NUMBER: _ClassVar[int]
    SPRITE_FIELD_NUMBER: _ClassVar[int]
    TENSOR_PATH_FIELD_NUMBER: _ClassVar[int]
    tensor_name: str
    metadata_path: str
    tensor_shape: _containers.RepeatedScalarFieldContainer[int]
    sprite: Embedding.Sprite
    tensor_path: str
    def __init__(self, tensor_name: _Optional[str] = ..., metadata_path: _Optional[str] = ..., tensor_shape: _Optional[_Iterable[int]] = ..., sprite: _Optional[_Union[Embedding.Sprite, _Mapping]] = ..., tensor_path: _Optional[str] = ...) -> None: ...
