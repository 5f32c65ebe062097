import { jsonSchema } from "enfilade/browser";

/** The part of JSON Schema that scenarios use. */
export interface Schema {
  type?: string;
  description?: string;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  anyOf?: Schema[];
  enum?: string[];
  const?: string;
  minimum?: number;
  maximum?: number;
}

const root: Schema = jsonSchema();

function inside({ properties, additionalProperties, items }: Schema, step: string | number): Schema | undefined {
  if (typeof step === "number") return items;
  if (properties && Object.hasOwn(properties, step)) return properties[step];
  return typeof additionalProperties === "object" ? additionalProperties : undefined;
}

/** What a scenario may have at that path. */
export function schemaAt(path: readonly (string | number)[]): Schema {
  return path.reduce((schema: Schema, step) => inside(schema, step) ?? {}, root);
}
