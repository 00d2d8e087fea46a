"""What a client may send."""

from typing import Annotated, TypeVar
from uuid import UUID

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from catalog.errors import Refusal

T = TypeVar("T")
MOST_QUERIES, MOST_IDS, MOST_VALUES = 100, 500, 50


class Entity(BaseModel):
    id: str
    name: str = ""


Value = Entity | str | bool | int | float | None


class Property(BaseModel):
    pid: str
    v: Value | Annotated[list[Value], Field(max_length=MOST_VALUES)]


class Query(BaseModel):
    query: str = ""
    type: str | list[str] | None = None
    limit: int | None = Field(None, ge=0)
    properties: list[Property] = Field([], max_length=MOST_VALUES)


class Wanted(BaseModel):
    id: str


class Extension(BaseModel):
    ids: list[str] = Field(max_length=MOST_IDS)
    properties: list[Wanted] = Field(max_length=MOST_VALUES)


QUERIES: TypeAdapter[dict[str, Query]] = TypeAdapter(Annotated[dict[str, Query], Field(max_length=MOST_QUERIES)])
EXTENSION = TypeAdapter(Extension)


def read(shape: TypeAdapter[T], parameter: str, text: str) -> T:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        raise Refusal(f"{'.'.join(map(str, [parameter, *fault['loc']]))}: {fault['msg']}") from error


def as_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
