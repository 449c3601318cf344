using System.Text.Json.Nodes;
using SciTS.Gateway.Alarms;
using SciTS.Page.Tests.Support;

namespace SciTS.Page.Tests;

/// <summary>Messages through a real mail server and a real Alertmanager. The chats are web hooks of the test's own.</summary>
public sealed class ReceiverTests : IDisposable
{
    private const string Hostile = "Kühlung\r\nBcc: spy@example.org ``` <!channel> @all \"&\" <http://x|y>";

    private readonly HookServer hooks = new();
    private readonly TempFolder folder = new();

    private static string DeadDatabase => $"<Database Url='clickhouse://127.0.0.1:{FreePort.Next()}/none'/>";

    public void Dispose()
    {
        hooks.Dispose();
        folder.Dispose();
    }

    [Fact]
    public async Task Every_receiver_hears_of_an_alarm_and_its_end_while_the_database_is_down_and_names_stay_text()
    {
        using MailServer mail = await MailServer.StartAsync();
        using var alertmanager = new Alertmanager($"{hooks.Address}passed-on");
        await alertmanager.ReadyAsync();
        await using ScriptedGateway gateway = await ScriptedGateway.StartAsync($"""
            {DeadDatabase}{mail.Notify("shift").Replace("/>", " Sensors='K*'/>")}
            <Notify Name='json' Url='{hooks.Address}json' Sensors='K*'/>
            <Notify Name='slack' Url='{hooks.Address}slack' Format='slack' Sensors='K*'/>
            <Notify Name='mattermost' Url='{hooks.Address}mattermost' Format='mattermost' Sensors='K*'/>
            <Notify Name='alertmanager' Url='{alertmanager.Url}' Format='alertmanager' Sensors='K*'/>
            <Notify Name='dead' Url='http://127.0.0.1:{FreePort.Next()}/secret-path'/>
            <Heartbeat Url='{hooks.Address}beat' Interval='1s'/>
            """);
        SensorInfo sensor = gateway.Announce(Hostile, "K");
        gateway.Outlet.Announce(sensor, new AlarmLimits { HighHigh = 5, Guidance = "Call @all." });
        await gateway.PublishAsync(sensor, [(Micros.Now, 99)]);

        await AllHaveAsync(messages: 1);
        JsonNode letter = mail.Mails[0];
        Assert.Equal(
            $"[test] MAJOR alarm: {Hostile.Replace("\r\n", " ")}: highhigh at 99 K, above 5 K", (string?)letter["subject"]);
        Assert.Equal("""["shift@example.org"]""", letter["to"]!.ToJsonString());
        Assert.DoesNotContain("Bcc", letter["headers"]!.ToJsonString());
        Assert.Contains($"{gateway.Http.BaseAddress}#sensor={Uri.EscapeDataString(Hostile)}&from=", (string?)letter["text"]);
        JsonNode alarm = Assert.Single(hooks.AlarmsAt("json"));
        Assert.Equal(
            (Hostile, "began", "major", 99, 5, "Call @all."),
            ((string)alarm["sensor"]!, (string)alarm["news"]!, (string)alarm["severity"]!, (int)alarm["value"]!,
                (int)alarm["limit"]!, (string)alarm["guidance"]!));
        foreach (string chat in (string[])["slack", "mattermost"])
        {
            string[] parts = ((string)hooks.CallsTo(chat)[0].Body!["text"]!).Split("```");
            Assert.Contains("@all", parts[3]);
            Assert.All(parts, (part, index) => Assert.DoesNotMatch(index % 2 == 0 ? "@|Kühlung" : "<", part));
        }

        JsonNode alert = Assert.Single(await alertmanager.FiringAsync());
        Assert.Equal((Hostile, "major"), ((string)alert["labels"]!["sensor"]!, (string)alert["labels"]!["severity"]!));

        await gateway.PublishAsync(sensor, [(Micros.Now, 4)]);
        await AllHaveAsync(messages: 2);
        Assert.StartsWith("[test] Ended: ", (string?)mail.Mails[1]["subject"]);
        Assert.Equal("resolved", (string?)hooks.CallsTo("passed-on")[1].Body!["status"]);
        Assert.Empty(await alertmanager.FiringAsync());

        await Eventually.TrueAsync(() => hooks.CallsTo("beat").Length > 1);
        string health = await (await gateway.Http.GetAsync("healthz")).Content.ReadAsStringAsync();
        Assert.Contains("notify dead/down", health);
        Assert.DoesNotContain("secret-path", health + gateway.Log);

        Task AllHaveAsync(int messages) => Eventually.TrueAsync(
            () => mail.Mails.Length == messages
                && ((string[])["json", "slack", "mattermost", "passed-on"])
                    .All(path => hooks.CallsTo(path).Length == messages),
            () => gateway.Log + mail.Process.Errors);
    }

    [Fact]
    public async Task Test_notify_tries_each_receiver_and_names_each_failure_without_a_secret()
    {
        using MailServer mail = await MailServer.StartAsync();
        using MailServer plain = await MailServer.StartAsync(hasTls: false);
        using var alertmanager = new Alertmanager($"{hooks.Address}passed-on");
        using var refusing = new HookServer { Status = 404 };
        await alertmanager.ReadyAsync();
        const string Addresses = "From='a@example.org' To='b@example.org'";
        string good = $"""
            {mail.Notify("mail")}<Notify Name='relay' Url='{plain.Url}' {Addresses}/>
            <Notify Name='chat' Url='{hooks.Address}chat' Format='slack'/><Heartbeat Url='{hooks.Address}beat'/>
            <Notify Name='alerts' Url='{alertmanager.Url}' Format='alertmanager' Severity='major'/>
            """;
        Assert.Matches("^(ok .*\n){5}$", (await TestNotifyAsync(good)).Expect(0).Output);
        await Eventually.TrueAsync(() => (mail.Mails.Length, plain.Mails.Length, hooks.CallsTo("passed-on").Length) == (1, 1, 1));
        Assert.Contains("This is a test", (string?)Assert.Single(hooks.CallsTo("chat")).Body!["text"]);

        Finished failed = await TestNotifyAsync($"""
            {mail.Notify("password", password: "secret-guess")}{mail.Notify("stale", to: "gone@example.org, b@example.org")}
            {plain.Notify("clear")}<Notify Name='untrusted' Url='{mail.Url}' {Addresses}/>
            <Notify Name='anonymous' Url='{mail.Url}' Authority='{mail.Authority}' {Addresses}/>
            <Notify Name='hook' Url='{refusing.Address}secret-path'/>
            """);
        Assert.Collection(
            failed.Expect(1).Output.TrimEnd().Split('\n'),
            line => Assert.Matches("^FAILED password: .*refused the login", line),
            line => Assert.Matches("^FAILED stale: .*refused gone@example.org", line),
            line => Assert.Matches("^FAILED clear: .*needs STARTTLS", line),
            line => Assert.Matches("^FAILED untrusted: .*give Authority", line),
            line => Assert.Matches("^FAILED anonymous: .*wants a login", line),
            line => Assert.Matches("^FAILED hook: .*HTTP 404", line));
        Assert.DoesNotContain("secret", failed.Output + failed.Errors);
        Assert.DoesNotContain("a login was tried", plain.Process.Errors);
        await Eventually.TrueAsync(
            () => mail.Mails is [_, var second] && second["to"]!.ToJsonString() == """["b@example.org"]""");
    }

    [Theory]
    [InlineData("", "no <Notify>")]
    [InlineData("<Notify Name='a' Url='ftp://secret-host/'/>", ":2: Url: Write an address")]
    [InlineData("<Notify Name='a' Url='smtp://mail'/>", "needs From and To")]
    [InlineData("<Notify Name='a' Url='smtp://mail' From='a@b.org' To='c@d.org; e@f.org, g'/>", "with commas between them")]
    [InlineData("<Notify Name='a' Url='http://secret-host/' To='c@d.org'/>", "apply to mail")]
    [InlineData("<Notify Name='a' Url='http://secret-host/' Format='teams'/>", "Slack")]
    [InlineData("<Notify Name='a' Url='https://secret-host/' Authority='gateway.xml'/>", "holds no certificate")]
    [InlineData("<Http><User Name='a' Token='secret'/></Http>", "at least 16")]
    [InlineData("<Http Token='secret-secret-secret'><User Name='a' Token='secret-secret-secret'/></Http>", "shares its Token")]
    [InlineData("<Http Certificate='gateway.xml'/>", "Give a PEM certificate")]
    public async Task A_mistake_is_named_without_a_secret(string elements, string expected)
    {
        string errors = (await TestNotifyAsync(elements)).Expect(2).Errors;
        Assert.Contains(expected, errors);
        Assert.DoesNotContain("secret", errors);
    }

    private async Task<Finished> TestNotifyAsync(string elements)
    {
        folder.Write("gateway.xml", $"<Gateway Name='hall'><Glances Name='host'/>{DeadDatabase}\n{elements}</Gateway>");
        using var scits = ChildProcess.Scits(folder.Path, ["gateway", "gateway.xml", "--test-notify"]);
        return await scits.FinishAsync();
    }
}
