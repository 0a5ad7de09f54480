/** As much of JSON Schema as the readers need to describe themselves. */
export interface JsonSchema {
  description?: string;
  type?: string | string[];
  enum?: readonly unknown[];
  anyOf?: JsonSchema[];
  if?: JsonSchema;
  then?: JsonSchema;
  else?: JsonSchema;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | false;
}

/** YAML reads `8080` and `yes` as text here, and an editor must not object to them. */
export const anyScalar: JsonSchema = { type: ['string', 'number', 'boolean', 'null'] };

export const byType = (
  type: 'array' | 'object',
  then: JsonSchema,
  otherwise: JsonSchema = {},
): JsonSchema => ({ if: { type }, then, else: otherwise });
