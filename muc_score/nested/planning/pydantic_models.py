"""The JSON Schema of a Pydantic model. This is imported only when a user gives one."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from muc_score.nested.planning.declaration import JsonSchema
from muc_score.nested.planning.scored import KEYWORD


def model_schema(model: Any, ref_template: str) -> JsonSchema:
    """Return the schema of a model, in which each computed field is declared to be ignored.

    Nothing extracts a computed field, but a file that was dumped from the model has it.
    """
    schema: JsonSchema = model.model_json_schema(
        ref_template=ref_template, schema_generator=_IgnoringComputedFields
    )
    return schema


class _IgnoringComputedFields(GenerateJsonSchema):
    """Writes a model's schema with its computed fields marked as not scored."""

    def model_fields_schema(self, schema: Any) -> JsonSchema:
        return _with_computed_fields(super().model_fields_schema(schema), schema)

    def dataclass_args_schema(self, schema: Any) -> JsonSchema:
        return _with_computed_fields(super().dataclass_args_schema(schema), schema)


def _with_computed_fields(json_schema: JsonSchema, core_schema: Any) -> JsonSchema:
    for field in core_schema.get("computed_fields", ()):
        for name in filter(None, (field["property_name"], field.get("alias"))):
            json_schema["properties"][name] = {KEYWORD: {"ignore": True}}
    return json_schema
