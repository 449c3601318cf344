# The images of deploy/compose.yaml. Build from the repository's root.

FROM mcr.microsoft.com/dotnet/sdk:8.0.426-bookworm-slim AS build
COPY . /src
RUN /src/deploy/install /opt/scits

# The scits tool and every C program.
FROM mcr.microsoft.com/dotnet/aspnet:8.0.32-bookworm-slim AS scits
COPY deploy/docker /opt/docker
RUN /opt/docker/prepare-runtime /var/lib/scits
COPY --from=build /opt/scits /opt/scits
ENV PATH=/opt/scits/bin:$PATH HOME=/var/lib/scits
WORKDIR /var/lib/scits
USER 10001:10001
CMD ["scits", "--help"]

# The same, for a receiver that uses AF_XDP and is not root.
FROM scits AS xdp
USER root
RUN /opt/docker/grant-xdp /opt/scits/bin
USER 10001:10001
ENTRYPOINT ["with-xdp"]
CMD ["scits-receiver", "--help"]
