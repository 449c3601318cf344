using Mono.Cecil;

namespace SciTS.Cli.Tests.Architecture;

/// <summary>Finds the top-level types that a type uses: in its signatures, in its code, and in its nested types.</summary>
internal static class TypeUses
{
    public static IEnumerable<TypeReference> Of(TypeDefinition type)
    {
        object?[] mentioned =
        [
            type.BaseType,
            .. type.Interfaces.Select(implemented => implemented.InterfaceType),
            .. type.GenericParameters.SelectMany(parameter => parameter.Constraints).Select(each => each.ConstraintType),
            .. type.CustomAttributes.Select(attribute => attribute.AttributeType),
            .. type.Fields,
            .. type.Methods,
            .. type.Methods.Where(method => method.HasBody).SelectMany(MentionedInBody),
        ];
        return mentioned.SelectMany(TypesIn).Concat(type.NestedTypes.SelectMany(Of));
    }

    private static IEnumerable<object?> MentionedInBody(MethodDefinition method) =>
    [
        .. method.Body.Variables.Select(variable => variable.VariableType),
        .. method.Body.ExceptionHandlers.Select(handler => handler.CatchType),
        .. method.Body.Instructions.Select(instruction => instruction.Operand),
    ];

    private static IEnumerable<TypeReference> TypesIn(object? mentioned) => mentioned switch
    {
        GenericParameter => [],
        GenericInstanceType type => TypesInEach([type.ElementType, .. type.GenericArguments]),
        TypeSpecification arrayOrReference => TypesIn(arrayOrReference.ElementType),
        TypeReference { IsNested: true } type => TypesIn(type.DeclaringType),
        TypeReference type => [type],
        GenericInstanceMethod method => TypesInEach([method.ElementMethod, .. method.GenericArguments]),
        MethodReference method =>
            TypesInEach([method.DeclaringType, method.ReturnType, .. method.Parameters.Select(each => each.ParameterType)]),
        FieldReference field => TypesInEach([field.DeclaringType, field.FieldType]),
        _ => [],
    };

    private static IEnumerable<TypeReference> TypesInEach(object[] mentioned) => mentioned.SelectMany(TypesIn);
}
