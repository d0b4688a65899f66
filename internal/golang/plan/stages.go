package plan

import "github.com/protogen/protogen/internal/schema/model"

// Make plans the package for d. An error is a diag.Problems.
//
// The example that the stages follow is
//
//	$defs:
//	  Tree:
//	    oneOf:
//	      - {properties: {kind: {const: leaf}, size: {type: integer, multipleOf: 2}}, required: [kind]}
//	      - {properties: {kind: {const: fork}, left: {$ref: "#/$defs/Tree"}}, required: [kind]}
//	    type: object
//	  Link: {type: object, properties: {next: {$ref: "#/$defs/Link"}}}
func Make(d *model.Document, options Options) (*Plan, error) {
	p := newPlanner(d, options)
	for _, stage := range []func(){
		// -rename '#/$defs/Link=Chain' becomes an x-go-name on that schema.
		p.renamePointers,
		// With -type Link=container/list.List, Link would be Bound to that, and have no fields.
		p.bindTypes,
		// With -http, each operation would get one body for its request and each response, and the files in its forms a type.
		p.findOperations,
		// Were Link in a file that -import names, it would be Bound to that package's type.
		p.planImports,
		// A discriminator on kind would make it Fixed although it were not required.
		p.findDiscriminators,
		// Tree and Link get a Decl. Tree is a Union with two branches; they and Link are objects with nothing inside yet.
		p.resolveDefinitions,
		// The schema of each argument, result and state gets a Decl, if it is no definition.
		p.resolveServices,
		// So do the parameters and the result of each method in a table.
		p.resolveRPC,
		// And so do the parameters and the bodies of each operation.
		p.resolveHTTP,
		// The objects become Structs. The first has the Fixed field kind, and size, an Int whose Check is multipleOf.
		p.fillShapes,
		// Were Tree in a response that a client reads, it would be planned as with -tolerant.
		p.markResponses,
		// With -tolerant, a key of Link with enum: [a] would keep its field, for a second value.
		p.keepLoneEnums,
		// Tree, Link and both branches need a declaration, and size's type does not. The branches become Tree's Members.
		p.declareTypes,
		// Tree's Dispatch is ByTag on kind. Each value leaves one member, which proves the oneOf.
		p.dispatchUnions,
		// With -tolerant, any other kind would lead to a third member, TreeUnknown.
		p.tolerateUnions,
		// Were kind not required, a trial would follow where it is absent, and try the fork first where left is present.
		p.rankVariants,
		// A fork without left would then be read as a leaf, so its encoder would write kind.
		p.findAbsentTags,
		// With -tolerant, a closed struct would get a group for the keys that it refuses.
		p.tolerateRest,
		// Were size writeOnly, it would be Secret, and TreeLeaf and Tree would hold a secret.
		p.markSecrets,
		// An imported Link whose package exports no codec for it would be an error.
		p.collectImports,
		// Link's next becomes a pointer. left need not, since an interface is one.
		p.breakCycles,
		// The definitions take the names Tree and Link, before anything else can.
		p.nameDefinitions,
		// A service Rooms takes RoomsClient, RoomsServer and so on.
		p.nameServices,
		// A method "tree/grow" becomes TreeGrow, and parameters without a name would be TreeGrowParams.
		p.nameMethods,
		// An operation "listTrees" becomes ListTrees, and with a next token also ListTreesAll.
		p.nameOperations,
		// The branches become TreeLeaf and TreeFork, with the fields Size and Left; TreeCodec and MatchTree follow.
		p.nameRest,
		// The side "gardener" that receives it takes GardenerHandler, ServeGardener and so on.
		p.layOutRPC,
		// An optional body that is a Tree would be in a wire.Optional, and one that is a Link would not.
		p.layOutHTTP,
		// With -mcp-tools, the method would be the tool tree_grow, which AddGardenerTools adds.
		p.planTools,
		// With -codecs Tree, TreeCodec stays and LinkCodec goes.
		p.chooseCodecs,
		// Size gets the tag json:"size,omitzero".
		p.tagFields,
		// A default for size would give TreeLeaf the method SizeOrDefault.
		p.addGetters,
		// A branch that were Link plus kind would be declared as Link's struct.
		p.findReused,
		// Tree gets the holder TreeField, and the structs their String and LogValue.
		p.addExtras,
		// {@link Link} in a description would become [Link].
		p.linkDocs,
		// TreeCodec gets the table tableOfTree.
		p.nameTables,
		// Link and TreeFork get inlined code. TreeLeaf is left to the engine, for the check of size.
		p.chooseInlined,
		// Were that check shared with another type, it would be the rule ruleOfTreeLeaf.
		p.collectRules,
		// Were Link a state, outlineOfLink would say that its field next is checked apart from the rest.
		p.outlineStates,
		// Were kind also limited to integers, the warning would be that no value fits the branch.
		p.warnOfEmpty,
		// Without kind, the warning would be that TreeFork cannot always be told apart from TreeLeaf.
		p.warnOfRivals,
		// With default: big on size, the warning would be that the schema refuses its own default.
		p.warnOfDefaults,
		// With -codecs Link, the warnings about Tree would be dropped.
		p.keepRelevantWarnings,
	} {
		if stage(); len(p.problems) > 0 {
			return nil, p.problems.Err()
		}
	}
	return &p.plan, nil
}
