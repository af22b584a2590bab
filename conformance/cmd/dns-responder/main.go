// Dns-responder stands in for CoreDNS, which the Gateway API suite uses as a UDP backend.
// It answers every query with no records, and never forwards one.
package main

import (
	"log"

	"github.com/miekg/dns"
)

func main() {
	log.Fatal(dns.ListenAndServe(":53", "udp", dns.HandlerFunc(answer)))
}

func answer(w dns.ResponseWriter, query *dns.Msg) {
	if err := w.WriteMsg(new(dns.Msg).SetReply(query)); err != nil {
		log.Print(err)
	}
}
