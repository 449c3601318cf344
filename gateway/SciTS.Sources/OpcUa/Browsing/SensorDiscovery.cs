namespace SciTS.Sources.OpcUa;

/// <summary>Finds the configured sensors on a server. Asked again, it looks only for what was missing.</summary>
internal sealed class SensorDiscovery(Session session, OpcUaSettings settings)
{
    private readonly Dictionary<long, ListedSensor> listedById = settings.Sensors.ToDictionary(sensor => sensor.Id);
    private HashSet<string> takenNodes = [];
    private HashSet<string> takenNames = [.. settings.Sensors.Select(sensor => sensor.Name)];
    private readonly Dictionary<BrowseRule, List<string>> problemsByRule = new(ReferenceEqualityComparer.Instance);
    private List<ListedSensor> missingSensors = [.. settings.Sensors];
    private List<BrowseRule> missingRules = [.. settings.Browses];

    /// <summary>What is asked for but was not found.</summary>
    public List<SensorFailure> Failures { get; } = [];

    public bool IsDone => missingSensors.Count + missingRules.Count == 0;

    public IReadOnlyList<ListedSensor> MissingSensors => missingSensors;

    /// <summary>Makes the next search walk all paths again.</summary>
    public void BrowseAgain() => missingRules = [.. settings.Browses];

    /// <summary>Lets a later search find the sensor again.</summary>
    public void Forget(Sensor sensor)
    {
        takenNodes.Remove(sensor.Node);
        if (listedById.TryGetValue(sensor.Id, out ListedSensor? listed))
        {
            missingSensors.Add(listed);
            Failures.Add(new SensorFailure(listed.Name, sensor.Failure!));
        }
        else
        {
            takenNames.Remove(sensor.Info.Name);
        }
    }

    /// <returns>The sensors that were not found before. A search that fails counts none as found.</returns>
    public async Task<List<Sensor>> FindAsync(CancellationToken cancel)
    {
        var before = (takenNodes.ToHashSet(), takenNames.ToHashSet(), missingSensors, missingRules);
        try
        {
            return await SearchAsync(cancel);
        }
        catch
        {
            (takenNodes, takenNames, missingSensors, missingRules) = before;
            throw;
        }
    }

    private async Task<List<Sensor>> SearchAsync(CancellationToken cancel)
    {
        Failures.Clear();
        Namespaces namespaces = await session.ReadNamespacesAsync(cancel);
        List<Sensor> found = await FindListedAsync(namespaces, cancel);
        (List<BrowseRule> rules, missingRules) = (missingRules, []);
        foreach (BrowseRule rule in rules)
        {
            found.AddRange(await BrowseAsync(rule, namespaces, cancel));
        }

        Failures.AddRange(
            problemsByRule.SelectMany(rule => rule.Value.Select(text => new SensorFailure($"{rule.Key.Path}", text))));
        return found;
    }

    private async Task<List<Sensor>> FindListedAsync(Namespaces namespaces, CancellationToken cancel)
    {
        (ListedSensor[] wanted, missingSensors) = ([.. missingSensors], []);
        var found = new List<Sensor>();
        foreach (ListedSensor[] some in wanted.Chunk(Session.MostPerCall))
        {
            string?[] nodes = [.. some.Select(sensor => namespaces.NodeOf(sensor.Node))];
            takenNodes.UnionWith(nodes.OfType<string>());
            Reading[] access = await session.ReadAsync([.. nodes.Select(node => node ?? "")], NodeAttribute.AccessLevel, cancel);
            string?[] withoutUnit = [.. some.Select((sensor, i) => sensor.Unit is null ? nodes[i] : null)];
            string[] units = await session.ReadUnitsAsync(await session.FindUnitsAsync(withoutUnit, namespaces, cancel), cancel);
            for (int i = 0; i < some.Length; i++)
            {
                ListedSensor sensor = some[i];
                if (nodes[i] is string node && !Status.MeansNoSuchNode(access[i].Status))
                {
                    SensorInfo info = sensor.InfoIn(settings.Name, units[i]);
                    found.Add(new Sensor(info, node, sensor.Sampling, sensor.Alarms, KeepsHistory(access[i])));
                    continue;
                }

                missingSensors.Add(sensor);
                Failures.Add(new SensorFailure(sensor.Name, nodes[i] is null
                    ? $"The server has no namespace {sensor.Node.NamespaceUri}, only {namespaces}."
                    : $"The server has no such node ({access[i].Text}). `scits browse` shows those that it has."));
            }
        }

        return found;
    }

    private async Task<List<Sensor>> BrowseAsync(BrowseRule rule, Namespaces namespaces, CancellationToken cancel)
    {
        TreeWalk walk = await new TreeWalk(session, namespaces, rule.Path, rule.Limits).RunAsync(cancel);
        problemsByRule[rule] = walk is { Variables: [], Problems: [] }
            ? ["The path matches no variable. `scits browse` shows the server's tree."]
            : walk.Problems;
        if (walk.WasRefused || walk is { Variables: [], Problems: [] })
        {
            missingRules.Add(rule);
        }

        TreeNode[] variables = [.. walk.Variables.Where(variable => takenNodes.Add(variable.Node))];
        string[] names = [.. variables.Select(variable => SensorNames.Of(rule.Prefix, variable.Path))];
        HashSet<string> shared = [.. names.Where(name => !takenNames.Add(name))];
        Reading[] access = await session.ReadAsync([.. variables.Select(each => each.Node)], NodeAttribute.AccessLevel, cancel);
        string[] units =
            await session.ReadUnitsAsync([.. variables.Select(each => rule.Unit is null ? each.UnitNode : null)], cancel);
        return [.. variables.Select((variable, i) =>
        {
            NodeAddress address = namespaces.AddressOf(variable.Node);
            string name = SensorNames.Distinct(names[i], address, shared.Contains(names[i]));
            var info = new SensorInfo(SensorInfo.IdOf(name), name, settings.Name, $"{address}", rule.Unit ?? units[i]);
            return new Sensor(info, variable.Node, rule.Sampling, rule.Alarms, KeepsHistory(access[i]));
        })];
    }

    private bool KeepsHistory(Reading accessLevel)
    {
        const int HistoryRead = 4;
        return settings.History && (accessLevel.Kind != ValueKind.Number || ((int)accessLevel.Number & HistoryRead) != 0);
    }
}
