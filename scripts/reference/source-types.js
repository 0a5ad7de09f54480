// Reads the operations' result types and the limits' comments from the source, with the TypeScript compiler.
import ts from 'typescript';

const TABLE = 'src/core/operations/table.ts';
const LINE_WIDTH = 100;
/** Exists only in memory. It makes the compiler resolve `Result` for each operation. */
const QUERY = 'src/results.ts';
const queryText = `
import type { OperationName, Result } from '../${TABLE.replace(/ts$/, 'js')}';
export type Results = { [Name in OperationName]: Result<Name> };`;

function compile() {
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => (path === QUERY ? queryText : ts.sys.readFile(path));
  return ts.createProgram([QUERY], options, host);
}

const program = compile();
const checker = program.getTypeChecker();
const exportsOf = (path) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));
const exported = (path, name) => exportsOf(path).find((symbol) => symbol.name === name);
const commentOf = (symbol) =>
  ts.displayPartsToString(symbol.getDocumentationComment(checker)).replace(/\s+/g, ' ');
const isOptional = (property) => (property.flags & ts.SymbolFlags.Optional) !== 0;
const isUndefined = (type) => (type.flags & (ts.TypeFlags.Undefined | ts.TypeFlags.Never)) !== 0;
const membersOf = (type) => (type.isUnion() ? type.types : [type]);
const indent = (text) => text.replace(/^/gm, '  ');

/** The public types, which results refer to by name. */
const sharedTypes = new Map(
  exportsOf('src/core/types.ts')
    .filter(({ flags }) => flags & ts.SymbolFlags.Type)
    .map((symbol) => [checker.getDeclaredTypeOfSymbol(symbol), symbol.name]),
);
const usedTypes = new Set();

/** The alternatives of a value as JSON has them: `undefined` is left out, and objects are merged into one. */
function formatUnion(types, options = {}) {
  let members = [...new Set(types.flatMap(membersOf))].filter((type) => !isUndefined(type));
  const names = [];
  for (const [shared, name] of options.expand ? [] : sharedTypes) {
    if (!membersOf(shared).every((member) => members.includes(member))) continue;
    members = members.filter((member) => !membersOf(shared).includes(member));
    names.push(name);
    usedTypes.add(shared);
  }
  const isArray = (type) => checker.isArrayLikeType(type);
  const isObject = (type) => type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) && !isArray(type);
  const [arrays, objects] = [members.filter(isArray), members.filter(isObject)];
  const scalars = members
    .filter((type) => !isArray(type) && !isObject(type))
    .map((type) => checker.typeToString(type))
    .map((text, _, all) =>
      all.includes('true') && all.includes('false') && /^(true|false)$/.test(text) ? 'boolean' : text,
    );
  const parts = [
    ...names,
    ...(objects.length > 0 ? [formatObjects(objects, options)] : []),
    ...(arrays.length > 0 ? [formatArrays(arrays)] : []),
    // The compiler's order depends on which file it read first.
    ...new Set(scalars.filter((text) => text !== 'null').sort()),
    ...(scalars.includes('null') ? ['null'] : []),
  ];
  return parts.join(' | ');
}

function formatArrays(arrays) {
  const item = formatUnion(arrays.map((type) => type.getNumberIndexType()));
  return /^(\w*|\{[^]*\})$/.test(item) ? `${item}[]` : `(${item})[]`;
}

/** A field is optional unless every one of the objects requires it. */
function formatObjects(objects, { omit = [], withComments = false }) {
  const names = new Set(objects.flatMap((type) => type.getProperties().map(({ name }) => name)));
  const fields = [...names]
    .filter((name) => !omit.includes(name))
    .flatMap((name) => {
      const properties = objects.flatMap((type) => type.getProperty(name) ?? []);
      const types = properties.map((property) => checker.getTypeOfSymbol(property));
      const value = formatUnion(types);
      const mayBeAbsent =
        properties.length < objects.length ||
        properties.some(isOptional) ||
        types.flatMap(membersOf).some(isUndefined);
      const comment = withComments ? commentOf(properties[0]) : '';
      return value ? [`${comment && `// ${comment}\n`}${name}${mayBeAbsent ? '?' : ''}: ${value}`] : [];
    });
  const indexed = objects.flatMap((type) => type.getStringIndexType() ?? []);
  if (indexed.length > 0) fields.push(`[name: string]: ${formatUnion(indexed)}`);
  if (fields.length === 0) return '{}';
  const line = `{ ${fields.join(', ')} }`;
  return line.length <= LINE_WIDTH && !line.includes('\n') ? line : `{\n${indent(fields.join('\n'))}\n}`;
}

const results = checker.getDeclaredTypeOfSymbol(exported(QUERY, 'Results'));

/** An operation's result as text, or undefined if there is no such operation. */
export function resultType(operation) {
  const result = results.getProperty(operation);
  return result && formatUnion([checker.getTypeOfSymbol(result)], { omit: ['replayed'], withComments: true });
}

/** Name and text of each shared type that the results so far refer to, directly or through another. */
export function usedSharedTypes() {
  const texts = new Map();
  // Formatting a type can add more to the set, and the loop visits those too.
  for (const type of usedTypes)
    texts.set(sharedTypes.get(type), formatUnion([type], { expand: true, withComments: true }));
  return [...texts].sort(([a], [b]) => (a < b ? -1 : 1));
}

export function limitDescription(name) {
  return commentOf(checker.getTypeOfSymbol(exported('src/core/limits.ts', 'limits')).getProperty(name));
}
