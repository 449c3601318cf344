namespace SciTS.Cli.Tests;

/// <summary>Installs as docs/install.md says, into a folder outside the checkout.</summary>
[Collection("Beside the others, in the time that they leave")]
public sealed class InstallTests : CliTest
{
    private const string Sdk8 = """{"sdk": {"version": "8.0.100", "rollForward": "latestFeature"}}""";

    private static readonly TimeSpan BuildTime = TimeSpan.FromMinutes(15);

    /// <summary>What make and dotnet test have set, and a user's shell would not have.</summary>
    private static IEnumerable<string> Inherited => Environment.GetEnvironmentVariables().Keys.Cast<string>().Where(
        name => name is "SCITS_BIN" or "MAKEFLAGS" or "DOTNET_HOST_PATH" || name.StartsWith("MSBuild", StringComparison.Ordinal));

    [Fact]
    public async Task The_dotnet_tool_runs_the_quickstart_and_says_how_to_get_the_c_programs()
    {
        await ShellAsync($"""
            dotnet pack '{Repository.PathOf("src/SciTS.Cli")}' --no-build --output package
            echo '<configuration><packageSources><clear/><add key="here" value="package"/></packageSources></configuration>' \
                >nuget.config
            dotnet tool install scits --tool-path tool --configfile nuget.config
            DOTNET_ROOT=$(dirname "$(readlink -f "$(command -v dotnet)")") && export DOTNET_ROOT
            tool/scits run quickstart --out out
            tool/scits init gateway
            if tool/scits gateway gateway.xml --check >errors 2>&1; then exit 1; fi
            """);

        Assert.All(Steps, AssertVerified);
        Assert.Contains("make install", File.ReadAllText(Folder.PathOf("errors")));
    }

    [Fact]
    public async Task Make_install_from_a_clone_with_SDK_8_gives_a_folder_that_stands_alone()
    {
        int port = FreePort.Next();
        await ShellAsync($"""
            PATH=$(dirname "$SCITS_DOTNET8"):$PATH
            git clone --quiet 'file://{Repository.PathOf("")}' clone
            echo '{Sdk8}' >global.json
            make -C clone install "DESTDIR=$PWD/first place" PREFIX=/usr
            mv 'first place/usr' prefix
            cc clone/src/daq/receiver/lib/example.c -Iprefix/include -Lprefix/lib \
                -lscits_rx -lxdp -lbpf -lnuma -pthread -o example
            rm -rf clone
            ln -s prefix/bin/scits linked
            ./linked run quickstart --out out
            for program in prefix/bin/scits-*; do [ "$program" = prefix/bin/scits-opcua ] || "$program" --help; done
            test -f prefix/share/scits/workloads/compare.xml
            test -f prefix/share/scits/gateway.xsd
            """);
        Assert.All(Steps, AssertVerified);

        using var plant = new ChildProcess(Folder.PathOf("prefix/bin/scits-plant"), ["--port", $"{port}"]);
        await plant.SaysAsync($"{port}");
        Assert.Contains("HeliumLevel", await ShellAsync($"./linked browse opc.tcp://127.0.0.1:{port}"));
    }

    private async Task<string> ShellAsync(string script)
    {
        using var shell = new ChildProcess(
            "nice", ["sh", "-exc", script], Folder.Path, [.. Inherited.Select(name => (name, (string?)null))]);
        return (await shell.FinishAsync(BuildTime)).Expect(0).Output;
    }
}
