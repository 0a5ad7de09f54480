/** The subset of JSON Schema that the YAML readers and the validators use. */
export interface JsonSchema {
  description?: string;
  type?: string | string[];
  enum?: readonly unknown[];
  minimum?: number;
  anyOf?: JsonSchema[];
  if?: JsonSchema;
  then?: JsonSchema;
  else?: JsonSchema;
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | false;
}

/** We read scalars such as `8080` and `yes` as text, so an editor must accept them where text is expected. */
export const anyScalar: JsonSchema = { type: ['string', 'number', 'boolean', 'null'] };

export const byType = (
  type: 'array' | 'object',
  then: JsonSchema,
  otherwise: JsonSchema = {},
): JsonSchema => ({ if: { type }, then, else: otherwise });
