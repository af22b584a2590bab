package filter

import (
	"cel.dev/expr"
	xdscorev3 "github.com/cncf/xds/go/xds/core/v3"
	xdsmatcherv3 "github.com/cncf/xds/go/xds/type/matcher/v3"
	xdstypev3 "github.com/cncf/xds/go/xds/type/v3"
	"google.golang.org/protobuf/proto"

	"github.com/xdskit/xdskit/internal/wire"
)

// These shorten the generic matchers by which a filter picks an action.
type (
	predicate       = xdsmatcherv3.Matcher_MatcherList_Predicate
	singlePredicate = xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate
	predicateList   = xdsmatcherv3.Matcher_MatcherList_Predicate_PredicateList
	choice          = xdsmatcherv3.Matcher_MatcherList_FieldMatcher
)

func named(name string, config proto.Message) *xdscorev3.TypedExtensionConfig {
	return &xdscorev3.TypedExtensionConfig{Name: name, TypedConfig: wire.Pack(config)}
}

func action(name string, config proto.Message) *xdsmatcherv3.Matcher_OnMatch {
	return &xdsmatcherv3.Matcher_OnMatch{OnMatch: &xdsmatcherv3.Matcher_OnMatch_Action{Action: named(name, config)}}
}

func firstOf(choices []*choice) *xdsmatcherv3.Matcher {
	return &xdsmatcherv3.Matcher{MatcherType: &xdsmatcherv3.Matcher_MatcherList_{MatcherList: &xdsmatcherv3.Matcher_MatcherList{Matchers: choices}}}
}

// allOf and anyOf take at least one. Envoy refuses a list of only one.
func allOf(predicates ...*predicate) *predicate {
	if len(predicates) == 1 {
		return predicates[0]
	}
	return &predicate{MatchType: &xdsmatcherv3.Matcher_MatcherList_Predicate_AndMatcher{AndMatcher: &predicateList{Predicate: predicates}}}
}

func anyOf(predicates ...*predicate) *predicate {
	if len(predicates) == 1 {
		return predicates[0]
	}
	return &predicate{MatchType: &xdsmatcherv3.Matcher_MatcherList_Predicate_OrMatcher{OrMatcher: &predicateList{Predicate: predicates}}}
}

func not(negated *predicate) *predicate {
	return &predicate{MatchType: &xdsmatcherv3.Matcher_MatcherList_Predicate_NotMatcher{NotMatcher: negated}}
}

func single(test *singlePredicate) *predicate {
	return &predicate{MatchType: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate_{SinglePredicate: test}}
}

func inputMatches(input proto.Message, text *xdsmatcherv3.StringMatcher) *predicate {
	return single(&singlePredicate{
		Input:   named("input", input),
		Matcher: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate_ValueMatch{ValueMatch: text},
	})
}

func inputIs(input proto.Message, value string) *predicate {
	return inputMatches(input, &xdsmatcherv3.StringMatcher{MatchPattern: &xdsmatcherv3.StringMatcher_Exact{Exact: value}})
}

// routedBy is the CEL expression xds.ATTRIBUTE.FUNCTION(TEXT). Nothing else can tell a request's route or cluster.
func routedBy(attribute, function, text string) *predicate {
	xds := &expr.Expr{Id: 1, ExprKind: &expr.Expr_IdentExpr{IdentExpr: &expr.Expr_Ident{Name: "xds"}}}
	target := &expr.Expr{Id: 2, ExprKind: &expr.Expr_SelectExpr{SelectExpr: &expr.Expr_Select{Operand: xds, Field: attribute}}}
	argument := &expr.Expr{Id: 3, ExprKind: &expr.Expr_ConstExpr{ConstExpr: &expr.Constant{ConstantKind: &expr.Constant_StringValue{StringValue: text}}}}
	call := &expr.Expr{Id: 4, ExprKind: &expr.Expr_CallExpr{CallExpr: &expr.Expr_Call{Target: target, Function: function, Args: []*expr.Expr{argument}}}}
	test := &xdsmatcherv3.CelMatcher{ExprMatch: &xdstypev3.CelExpression{CelExprParsed: &expr.ParsedExpr{Expr: call}}}
	return single(&singlePredicate{
		Input:   named("input", &xdsmatcherv3.HttpAttributesCelMatchInput{}),
		Matcher: &xdsmatcherv3.Matcher_MatcherList_Predicate_SinglePredicate_CustomMatch{CustomMatch: named("cel", test)},
	})
}
