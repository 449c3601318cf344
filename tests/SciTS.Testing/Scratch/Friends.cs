using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("SciTS.Databases.Tests")]
