package istio

import (
	"cmp"
	"slices"
	"strings"

	networking "istio.io/api/networking/v1alpha3"

	"github.com/xdskit/xdskit/cluster"
	"github.com/xdskit/xdskit/internal/check"
	"github.com/xdskit/xdskit/internal/hosts"
	"github.com/xdskit/xdskit/internal/kind"
	"github.com/xdskit/xdskit/internal/memo"
	"github.com/xdskit/xdskit/internal/report"
	"github.com/xdskit/xdskit/listener"
	"github.com/xdskit/xdskit/model"
)

// lowerServerTLS closes a server of which any setting cannot be carried out: each may be a guard.
func (s *Source) lowerServerTLS(run *memo.Run, lowered *server, server *networking.Server, owner *report.Field, problems *report.Report) {
	at, written := owner.Child("tls"), server.Tls
	lowered.tls = true
	switch {
	case written == nil:
		problems.Addf(at, model.InvalidValue, model.Dropped, "the protocol %s needs it; set a mode", server.Port.Protocol)
		lowered.Closed = true
		return
	case written.Mode == networking.ServerTLSSettings_PASSTHROUGH || written.Mode == networking.ServerTLSSettings_AUTO_PASSTHROUGH:
		lowered.traffic, lowered.relays = hosts.PassedTLS, written.Mode == networking.ServerTLSSettings_AUTO_PASSTHROUGH
		return
	case !strings.EqualFold(server.Port.Protocol, "HTTPS"):
		lowered.traffic = hosts.TCP
	}
	t := termination{Source: s, run: run, written: written, at: at, problems: problems}
	lowered.TLS = t.settings()
	if written.Mode == networking.ServerTLSSettings_ISTIO_MUTUAL {
		lowered.Secrets, lowered.Clients = t.meshSecrets()
	} else if lowered.Secrets = t.certificates(); written.Mode != networking.ServerTLSSettings_SIMPLE {
		lowered.Clients = t.clientCheck(t.authorities())
	}
	if written.InsecureSkipVerify.GetValue() {
		problems.Addf(at.Child("insecureSkipVerify"), model.Unsupported, model.Ignored, "is not supported, so a client with a bad certificate is refused")
	}
	t.known("mode", written.Mode)
	lowered.Closed = problems.Invalid(at, model.Dropped, t.Err()) || t.refused || lowered.Closed
}

// A termination lowers the settings of a server that decrypts.
type termination struct {
	*Source
	values
	run      *memo.Run
	written  *networking.ServerTLSSettings
	at       *report.Field
	problems *report.Report
	refused  bool
}

func (t *termination) settings() *listener.TLSSettings {
	versions := map[networking.ServerTLSSettings_TLSProtocol]string{
		networking.ServerTLSSettings_TLSV1_0: "1.0", networking.ServerTLSSettings_TLSV1_1: "1.1",
		networking.ServerTLSSettings_TLSV1_2: "1.2", networking.ServerTLSSettings_TLSV1_3: "1.3",
	}
	settings := t.Options.Listeners.TLS
	settings.MinVersion = cmp.Or(versions[t.written.MinProtocolVersion], settings.MinVersion)
	settings.MaxVersion = cmp.Or(versions[t.written.MaxProtocolVersion], settings.MaxVersion)
	replace := func(list *[]string, written []string) {
		if len(written) > 0 {
			*list = written
		}
	}
	replace(&settings.Ciphers, t.written.CipherSuites)
	replace(&settings.Curves, t.written.EcdhCurves)
	replace(&settings.ALPN, t.written.AlpnProtocols)
	t.Add("", check.Renamed(settings.Validate(),
		"minVersion", "minProtocolVersion", "maxVersion", "maxProtocolVersion", "ciphers", "cipherSuites", "curves", "ecdhCurves", "alpn", "alpnProtocols"))
	return &settings
}

func (t *termination) meshSecrets() ([]cluster.Secret, *listener.ClientCheck) {
	identity, configured := t.Secrets.Identity()
	if !configured {
		t.problems.Addf(t.at.Child("mode"), model.NoIdentity, model.Dropped, noIdentity)
		t.refused = true
	}
	clients := t.clientCheck(identity.Authority)
	if len(clients.Names) == 0 {
		clients.Names = []string{identity.Domain}
	}
	return []cluster.Secret{identity.Certificate}, clients
}

// credentials returns the names of Secrets, and the field that has them.
func (t *termination) credentials() (names []string, field string) {
	if t.written.CredentialName != "" {
		return []string{t.written.CredentialName}, "credentialName"
	}
	return t.written.CredentialNames, "credentialNames"
}

func (t *termination) resolve(field, name string, find func(*memo.Run, model.Key) (cluster.Secret, *report.Refusal)) cluster.Secret {
	gateway := t.problems.Object
	found, refusal := find(t.run, gateway.Sibling(kind.Secret, gateway.Namespace, name))
	t.refused = t.problems.Refused(t.at.Child(field), model.Dropped, refusal) || t.refused
	return found
}

func (t *termination) certificates() []cluster.Secret {
	var secrets []cluster.Secret
	addFiles := func(field, chain, key string) {
		t.Add(check.Path(field, "serverCertificate"), check.FilePath(chain))
		t.Add(check.Path(field, "privateKey"), check.FilePath(key))
		secrets = append(secrets, t.Secrets.KeyPairFiles(chain, key))
	}
	switch names, field := t.credentials(); {
	case len(names) > 0:
		for _, name := range names {
			secrets = append(secrets, t.resolve(field, name, t.Secrets.KeyPair))
		}
	case len(t.written.TlsCertificates) > 0:
		for i, files := range t.written.TlsCertificates {
			addFiles(check.Item("tlsCertificates", i), files.ServerCertificate, files.PrivateKey)
		}
	case t.written.ServerCertificate+t.written.PrivateKey != "":
		addFiles("", t.written.ServerCertificate, t.written.PrivateKey)
	default:
		t.Require(false, "credentialName", "must name a Secret, unless serverCertificate and privateKey name files")
	}
	slices.SortFunc(secrets, func(a, b cluster.Secret) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(secrets)
}

func (t *termination) authorities() cluster.Secret {
	names, field := t.credentials()
	t.Require(t.written.CaCrl == "" || t.written.CaCertCredentialName == "" && len(names) == 0, "caCrl", revokedInSecret)
	if name := t.written.CaCertCredentialName; name != "" {
		return t.resolve("caCertCredentialName", name, t.Secrets.Authorities)
	}
	if len(names) > 0 {
		return t.resolve(field, names[0], t.Secrets.Authorities)
	}
	t.Add("caCertificates", check.FilePath(t.written.CaCertificates)) // the system's would admit the whole web
	return t.Secrets.AuthorityFiles(t.written.CaCertificates, t.path("caCrl", t.written.CaCrl))
}

func (t *termination) clientCheck(authority cluster.Secret) *listener.ClientCheck {
	clients := &listener.ClientCheck{
		CA:        authority,
		Optional:  t.written.Mode == networking.ServerTLSSettings_OPTIONAL_MUTUAL,
		Names:     t.written.SubjectAltNames,
		Hashes:    t.written.VerifyCertificateHash,
		KeyHashes: t.written.VerifyCertificateSpki,
	}
	t.Add("", check.Renamed(clients.Validate(), "names", "subjectAltNames", "hashes", "verifyCertificateHash", "keyHashes", "verifyCertificateSpki"))
	return clients
}
