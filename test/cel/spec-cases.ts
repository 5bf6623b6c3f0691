import { tests } from "@bufbuild/cel-spec/testdata/conformance.js";

const needsProtobuf = (spec) =>
  spec.container || /TestAllTypes|google\.protobuf\.\w+ ?\{|objectValue|enumValue/.test(JSON.stringify(spec));

export const cases = tests.suites
  .flatMap((file) =>
    (file.suites ?? []).flatMap((section) =>
      (section.tests ?? []).map(({ original }) => ({
        id: `${file.name}/${section.name}/${original.name}`,
        spec: original,
      })),
    ),
  )
  .filter(({ spec }) => !needsProtobuf(spec) && !spec.checkOnly);

/** The cases that do not hold in Kubernetes. test/cluster/cel.test.ts compares them with a real server instead. */
export const LEFT_OUT: [RegExp, string][] = [
  [/^(block|encoders|math)_ext\//, "the server does not load these extensions"],
  [/unbound_is_runtime_error|receiver_function_names/, "the server refuses an unknown name when it compiles"],
  [/quoted_map_fields/, "the server has no backquoted field names"],
  [/map_key_(float|null)|map_value_repeat_key/, "the server does not check the keys of a map literal"],
  [
    /map_null_entry_no_such_key|map_present_key_invalid_field/,
    "on the server, a value with no fields has an absent one",
  ],
  [
    /^string_ext\/format\/.*(scientific|for decimal|infinity|list|map)/,
    "the server has an earlier revision of format()",
  ],
  [/indexof_out_of_range/, "the server gives -1"],
];
