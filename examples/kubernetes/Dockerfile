# Build from the root of the repository: docker build -f examples/kubernetes/Dockerfile -t xdskit:example .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -buildvcs=false -o /xdskit ./cmd/xdskit

FROM scratch
COPY --from=build /xdskit /xdskit
USER 65532:65532
ENTRYPOINT ["/xdskit"]
