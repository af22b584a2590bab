package route

import (
	"slices"
	"strings"

	corev3 "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"

	"github.com/xdskit/xdskit/internal/check"
)

// HeaderEdits are applied in the order Remove, Set, Add, Default. Names ignore case.
type HeaderEdits struct {
	// Set replaces every value of a header.
	Set []Header
	// Add appends to a header's values.
	Add []Header
	// Default gives a value to a header that has none.
	Default []Header
	Remove  []string
}

// Header is a name and a value.
type Header struct {
	Name, Value string
	// Format has Value read as an Envoy format string, such as "%REQ(:AUTHORITY)%". It is
	// for text that the program itself wrote.
	Format bool
}

// Validate reports all that would make Envoy refuse the edits or fail a request.
func (e HeaderEdits) Validate() error {
	var faults check.Faults
	for i, header := range e.Set {
		faults.AddItem("set", i, header.validate())
	}
	for i, header := range e.Add {
		faults.AddItem("add", i, header.validate())
	}
	for i, header := range e.Default {
		faults.AddItem("default", i, header.validate())
	}
	for i, name := range e.Remove {
		faults.AddItem("remove", i, check.EditableHeader(name))
	}
	return faults.Err()
}

func (h Header) validate() error {
	var faults check.Faults
	faults.Add("name", check.EditableHeader(h.Name))
	faults.Add("value", check.AddedHeaderValue(h.Value))
	if h.Format {
		faults.Add("value", check.LogFormat(h.Value))
	}
	return faults.Err()
}

// then returns the edits that have the effect of e followed by next.
func (e *HeaderEdits) then(next *HeaderEdits) *HeaderEdits {
	if e == nil {
		return next
	}
	if next == nil {
		return e
	}
	undone := func(h Header) bool {
		return slices.ContainsFunc(next.Remove, func(name string) bool { return strings.EqualFold(name, h.Name) }) ||
			slices.ContainsFunc(next.Set, func(set Header) bool { return strings.EqualFold(set.Name, h.Name) })
	}
	return &HeaderEdits{
		Set:     append(slices.DeleteFunc(slices.Clone(e.Set), undone), next.Set...),
		Add:     append(slices.DeleteFunc(slices.Clone(e.Add), undone), next.Add...),
		Default: append(slices.DeleteFunc(slices.Clone(e.Default), undone), next.Default...),
		Remove:  slices.Concat(e.Remove, next.Remove),
	}
}

func (e *HeaderEdits) build() (add []*corev3.HeaderValueOption, remove []string) {
	if e == nil {
		return nil, nil
	}
	for _, header := range e.Set {
		add = append(add, header.build(corev3.HeaderValueOption_OVERWRITE_IF_EXISTS_OR_ADD))
	}
	for _, header := range e.Add {
		add = append(add, header.build(corev3.HeaderValueOption_APPEND_IF_EXISTS_OR_ADD))
	}
	for _, header := range e.Default {
		add = append(add, header.build(corev3.HeaderValueOption_ADD_IF_ABSENT))
	}
	return add, slices.Clone(e.Remove)
}

func (h Header) build(action corev3.HeaderValueOption_HeaderAppendAction) *corev3.HeaderValueOption {
	// HTTP/2 peers reject a value with space around it, and HTTP/1 peers drop that.
	value := strings.Trim(h.Value, " \t")
	if !h.Format {
		value = escapeFormat(value)
	}
	return &corev3.HeaderValueOption{
		Header:         &corev3.HeaderValue{Key: h.Name, Value: value},
		AppendAction:   action,
		KeepEmptyValue: value == "",
	}
}

// escapeFormat keeps text literal where Envoy would read "%" as a format command.
func escapeFormat(text string) string { return strings.ReplaceAll(text, "%", "%%") }
