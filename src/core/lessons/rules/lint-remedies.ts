const UNUSED = 'Remove imports and variables that your change leaves unused.';
const NO_ANY = 'Use a precise type or `unknown`, not `any`.';
const NO_ASSERTION = 'Narrow the value with a check instead of asserting it with `!`.';
const HOOK_DEPENDENCIES = "List every value that a hook uses in the hook's dependency array.";
const LONG_LINE = 'Keep lines within the configured length.';
const COMPLEXITY = 'Keep functions small: move branches out into helpers.';
const STABLE_KEY = 'Give list items a stable `key`, not their index.';
const ANNOTATE = 'Annotate the parameters and return type of every function.';

/** How to satisfy widely used lint rules, by the last part of the rule's name. For any other rule, the lesson quotes the linter. */
const REMEDIES: [names: string, remedy: string][] = [
  ['no-unused-vars noUnusedVariables noUnusedImports noUnusedFunctionParameters F401 F841 W0611 W0612 unused', UNUSED],
  ['no-explicit-any noExplicitAny ANN401', NO_ANY],
  ['no-non-null-assertion noNonNullAssertion', NO_ASSERTION],
  ['exhaustive-deps useExhaustiveDependencies', HOOK_DEPENDENCIES],
  ['max-len E501 C0301 lll', LONG_LINE],
  ['complexity C901 gocyclo gocognit cyclop funlen nestif noExcessiveCognitiveComplexity', COMPLEXITY],
  ['no-array-index-key noArrayIndexKey', STABLE_KEY],
  ['no-untyped-def ANN001 ANN201 explicit-function-return-type', ANNOTATE],
  ['no-floating-promises noFloatingPromises', 'Await every promise, or handle its rejection.'],
  ['no-console noConsole T201 forbidigo', "Use the project's logger instead of printing."],
  ['prefer-const useConst', 'Declare with `const` unless the variable is reassigned.'],
  ['consistent-type-imports useImportType', 'Import types with `import type`.'],
  ['useButtonType button-has-type', 'Give every button a `type`.'],
  ['I001 order', 'Keep imports sorted and grouped.'],
  ['E402', 'Put imports at the top of the module.'],
  ['E722 BLE001', 'Catch specific exceptions.'],
  ['B904', 'Inside `except`, raise with `from`.'],
  ['errcheck', 'Handle every returned error; assigning it to `_` can be rejected too.'],
  ['wrapcheck', 'Wrap errors from other packages with `fmt.Errorf` and `%w`.'],
  ['errorlint', 'Compare errors with `errors.Is` or `errors.As`, and wrap them with `%w`.'],
  ['goconst', 'Reuse or add a constant for a string literal that repeats.'],
  ['gosec', 'Use tight file permissions, and validate variable paths and subprocess arguments.'],
  ['noctx', 'Use the variant that takes a context.'],
  ['nolintlint', 'Add a `//nolint` directive only where that linter fires, with a reason.'],
  ['ireturn', 'Return concrete types, not interfaces.'],
  ['exhaustive', 'List every enum value in a `switch`.'],
  ['unwrap_used expect_used', 'Return the error with `?` instead of unwrapping.'],
  ['uninlined_format_args', 'Put variables inside the format string.'],
];

export function remedyForLintRule(rule: string): string | undefined {
  const name =
    rule
      .split(/\/|::/)
      .at(-1)
      ?.replaceAll(rule.startsWith('clippy') ? '-' : '\0', '_') ?? '';
  return REMEDIES.find(([names]) => names.split(' ').includes(name))?.[1];
}
